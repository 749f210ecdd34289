package action

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func rowsOf(packed []byte) (h *Header, rows [][]Value, err error) {
	if h, err = ReadHeader(packed, int64(len(packed))); err == nil {
		err = h.rows(packed, func(_ int, row []Value) error { rows = append(rows, slices.Clone(row)); return nil })
	}
	return h, rows, err
}

func wantSame(t *testing.T, got, want []byte) {
	t.Helper()
	a, aRows, aErr := rowsOf(got)
	b, bRows, bErr := rowsOf(want)
	if aErr != nil || bErr != nil || a.Start != b.Start || !slices.Equal(a.Tracks, b.Tracks) || len(aRows) != len(bRows) {
		t.Fatalf("got %+v, %v; want %+v, %v", a, aErr, b, bErr)
	}
	for tick := range aRows {
		if !slices.Equal(aRows[tick], bRows[tick]) {
			t.Fatalf("tick %d: got %#v, want %#v", tick, aRows[tick], bRows[tick])
		}
	}
}

func wantLossless(t *testing.T, packed []byte) {
	t.Helper()
	h := must(ReadHeader(packed, int64(len(packed))))
	for _, separator := range "\t,;" {
		again, err := Pack([]byte(must(h.Table(packed, separator, math.MaxInt))))
		if err != nil {
			t.Fatalf("with %q: %v", separator, err)
		}
		wantSame(t, again, packed)
	}
}

func TestThePapersSample(t *testing.T) {
	table := must(os.ReadFile("testdata/flip.tsv"))
	packed := must(Pack(table))
	h, rows, err := rowsOf(packed)
	if err != nil || h.Start != 50 || len(rows) != 7 {
		t.Fatal(h, err)
	}
	for i, row := range rows {
		if !slices.Equal(row, []Value{NumberOf(0), NumberOf(0), NumberOf(float64(15 * i)), NumberOf(float64(450 + 50*i))}) {
			t.Errorf("timer %d has %v", 50+i, row)
		}
	}
	if got := must(h.Table(packed, '\t', 1000)); got != "# paranode action 1\n"+strings.ToLower(string(table)) {
		t.Errorf("its table is\n%s", got)
	}
}

func TestVersionOneIsStillRead(t *testing.T) {
	fixture := must(os.ReadFile("testdata/scene-v1.action"))
	wantSame(t, fixture, must(Pack(must(os.ReadFile("testdata/scene.csv")))))
	_, rows, _ := rowsOf(fixture)
	want := []Value{NumberOf(2.125), NumberOf(45), {}, TruthOf(false), NumberOf(1.514493), NumberOf(0.30000000000000004)}
	if !slices.Equal(rows[20], want) || rows[40][2].Text != "Café, anyone?" || rows[600][5].Text != "dead" {
		t.Errorf("it has %v, %v and %v", rows[20], rows[40], rows[600])
	}
	fixture[len(magic)]++
	if _, _, err := rowsOf(fixture); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("version 2 gives %v", err)
	}
}

func TestNothingIsLostInEitherForm(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	texts := []string{"", "5", "1,5", "nil", "TRUE", "'", " a ", "a\u00a0", "\xff\x00", "a\tb;c,d\r\n", `"\"`, "=1+1", "#", "旅馆", `\x22`}
	makers := []func(last Value) Value{
		func(last Value) Value { return Rounded(last.Number+dice.Float64(), 3) },
		func(Value) Value { return NumberOf(math.Float64frombits(dice.Uint64())) },
		func(Value) Value { return NumberOf(float64(dice.Int64N(2*maxScaled) - maxScaled)) },
		func(Value) Value { return TextOf(texts[dice.IntN(len(texts))]) },
		func(Value) Value { return Value{Kind: Kind(dice.IntN(3))} },
	}
	for _, ticks := range []int{1, 2, 3, 40, PartTicks, PartTicks + 1, 1500} {
		w := must(NewWriter(ticks, []Track{{"", "a"}, {"", "b.c"}, {"Zoë", "timer"}, {"x y", "d"}, {"", "#"}, {"", "mixed"}}))
		row := make([]Value, len(makers)+1)
		var added [][]Value
		for range ticks {
			for i := range row {
				if dice.IntN(1+ticks%7*3) == 0 || len(added) == 0 {
					row[i] = append(makers, makers[dice.IntN(len(makers))])[i](row[i])
				}
			}
			if added = append(added, slices.Clone(row)); w.Add(row) != nil {
				t.Fatal(row)
			}
		}
		if _, rows, err := rowsOf(w.Bytes()); err != nil || !slices.EqualFunc(rows, added, slices.Equal) {
			t.Fatalf("%d ticks came back otherwise: %v", ticks, err)
		}
		wantLossless(t, w.Bytes())
	}
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	want := must(Pack([]byte("timer,xpos,say\n0,-1.5,né\n2,3\n")))
	for _, table := range []string{
		"\ufeffTimer;XPos;Say;\r\n0;-1,5;né;\r\n;;;\r\n2;3;;\r\n", "sep=,\n# a note\n\n\"timer\", \"xpos\", \"say\"\n0, \"-1.5\", n\xe9\n2.0,3e0",
		"xpos,timer,say\n-1.5,0,né\n3,2", "timer   xpos  say\n 0  −1.5  \"né\"\n  # a note\n2 +3 \n", "timer\txpos\tsay\r0\t-1.5\tné\r2\t3\r",
	} {
		got, err := Pack([]byte(table))
		if err != nil || !IsTable([]byte(table)) {
			t.Fatalf("%q: %v", table, err)
		}
		wantSame(t, got, want)
	}
}

func TestATablesOtherNumbersSayWhatAMarkMeans(t *testing.T) {
	want := must(Pack([]byte("timer,a\n0,1.125\n1,0.5\n")))
	for _, table := range []string{"timer;a\n0;1,125\n1;0,5", "timer;a\n0;1.125\n1;5e-1", "timer;a\n0;1,1250\n1;0.5"} {
		wantSame(t, must(Pack([]byte(table))), want)
	}
}

func TestABadTableNamesItsLine(t *testing.T) {
	for table, want := range map[string]string{
		"time,xpos\n0,0":                          "the heading timer",
		"# a note\nMy walk\ntimer,xpos\n0,0":      `line 2 is "My walk"`,
		"timer;xpos\n0;0.5\n1;1,200":              "line 3: 1,200 may be thousands or a decimal: write 1200 or 1,2000",
		"timer;xpos\n0;1.200\n1;0,5":              "line 2: 1.200 may be",
		"timer;xpos\n1,000;0,5":                   "line 2: the timer must be a whole number",
		"timer,a\n0,1\n#REF!,2":                   "line 3: the timer must be",
		"timer,xpos\n":                            "no rows",
		"timer\n0":                                "line 1: it has no tracks",
		"#\ntimer,xpos,XPOS\n0,0":                 `line 2: it has the track "xpos" twice`,
		"timer,xpos\n\n1,0\n1,0":                  "line 4: the timer must rise",
		"timer,xpos\n0.5,0":                       "line 2: the timer must be a whole number",
		"timer,xpos\n0,1e999":                     "line 2: xpos: it must be a number",
		"timer,xpos\n0,1,2":                       "line 2: it has 3 cells",
		"timer,xpos\n0,1\n99999999,2":             "line 3: it is too long",
		"timer,say\n0,'\\q":                       "line 2: say: ",
		"# paranode action 2\ntimer,a\n0,1":       "upgrade",
		"timer,a\n0," + strings.Repeat("x", 5000): "limit is 4096",
	} {
		if _, err := Pack([]byte(table)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", table, err, want)
		}
	}
}

func TestEveryDamagedByteIsNoticedAndOtherPartsStillRead(t *testing.T) {
	fixture := must(os.ReadFile("testdata/scene-v1.action"))
	h := must(ReadHeader(fixture, int64(len(fixture))))
	second, _ := h.Span(1)
	for i := range fixture {
		damaged := bytes.Clone(fixture)
		damaged[i] ^= 0x10
		if _, _, err := rowsOf(damaged); err == nil {
			t.Errorf("byte %d is not checked", i)
		}
		if _, _, err := rowsOf(fixture[:i]); err == nil {
			t.Errorf("%d bytes are enough", i)
		}
		if _, err := h.PartOf(1, damaged); (err == nil) != (int64(i) < second) {
			t.Errorf("with byte %d damaged, the second part gives %v", i, err)
		}
	}
}

func FuzzTable(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/flip.tsv")))
	f.Add(must(os.ReadFile("testdata/scene.csv")))
	f.Fuzz(func(t *testing.T, data []byte) {
		if table, err := ReadTable(data); err == nil && table.Samples() < 1<<14 {
			if packed, err := table.Pack(); err == nil {
				wantLossless(t, packed)
			}
		}
	})
}

// FuzzHeader and FuzzColumn go behind the sums, which would else refuse nearly all.
func FuzzHeader(f *testing.F) {
	fixture := must(os.ReadFile("testdata/scene-v1.action"))
	end, _ := must(ReadHeader(fixture, int64(len(fixture)))).Span(0)
	f.Add(fixture[:end-sumBytes], fixture[end:])
	f.Fuzz(func(t *testing.T, header, parts []byte) {
		packed := append(sealed(bytes.Clone(header)), parts...)
		if _, _, err := rowsOf(packed); err == nil {
			must(ReadHeader(packed, int64(len(packed)))).Actors()
		}
	})
}

func FuzzColumn(f *testing.F) {
	f.Add(appendColumn(nil, []Value{NumberOf(1), NumberOf(2.5), NumberOf(4)}), uint8(2))
	f.Add(appendColumn(nil, []Value{TextOf("a"), {}, NumberOf(math.Pi)}), uint8(2))
	f.Fuzz(func(t *testing.T, data []byte, last uint8) {
		r, values := &reader{data: data}, make([]Value, int(last)+1)
		c := r.column(len(values))
		if r.bad {
			return
		}
		for i := range values {
			values[i] = c.at(i)
		}
		again := (&reader{data: appendColumn(nil, values)}).column(len(values))
		for i, v := range values {
			if again.at(i) != v {
				t.Fatalf("%v came back as %v", v, again.at(i))
			}
		}
	})
}
