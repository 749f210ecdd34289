package pdu

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

const corpus = "../../../../../shared/corpus/dis"

// listed spells a PDU's fields as the corpus's table does.
func listed(p *PDU) map[string]string {
	f := map[string]string{}
	var spell func(value any) string
	spell = func(value any) string {
		switch v := value.(type) {
		case float32:
			return strconv.FormatFloat(float64(v), 'f', -1, 32)
		case float64:
			return strconv.FormatFloat(v, 'f', -1, 64)
		case Vector:
			return spell(v[0]) + " " + spell(v[1]) + " " + spell(v[2])
		case Location:
			return spell(v[0]) + " " + spell(v[1]) + " " + spell(v[2])
		case ID, Type:
			return strings.NewReplacer(":", " ", ".", " ").Replace(fmt.Sprint(v))
		}
		return fmt.Sprint(value)
	}
	set := func(names string, values ...any) {
		for i, name := range strings.Fields(names) {
			f[name] = spell(values[i])
		}
	}
	shot := func(s Shot, at Location, v Vector, d Descriptor) {
		set("firing_id target_id munition_id event_id location velocity", s.Shooter, s.Target, s.Munition, s.Event, at, v)
		set("descriptor_type warhead fuse quantity rate", d.Type, d.Warhead, d.Fuse, d.Quantity, d.Rate)
	}
	set("version exercise pdu_type family timestamp length status", p.Version, p.Exercise, p.Kind, p.Family, p.Timestamp, p.Length, p.Status)
	if s := p.State; s != nil {
		set("entity_id force parameter_count entity_type alternative_type", s.ID, s.Force, s.ParameterCount, s.Type, s.AlternativeType)
		set("velocity location orientation appearance capabilities", s.Velocity, s.Location, s.Orientation, s.Appearance, s.Capabilities)
		set("dr_algorithm dr_acceleration dr_angular_velocity marking_charset marking", s.Algorithm, s.Acceleration, s.AngularVelocity, s.Marking.Charset, s.Marking.Text())
	}
	if s := p.Fire; s != nil {
		shot(s.Shot, s.Location, s.Velocity, s.Descriptor)
		set("fire_mission_index range", s.Mission, s.Range)
	}
	if d := p.Detonation; d != nil {
		shot(d.Shot, d.Location, d.Velocity, d.Descriptor)
		set("entity_location result parameter_count", d.Offset, d.Result, d.ParameterCount)
	}
	if material, force, ok := p.Explosion(); ok {
		set("explosive_material explosive_force", material, force)
	}
	if c := p.Collision; c != nil {
		set("issuing_id colliding_id event_id collision_type velocity mass entity_location", c.Issuer, c.Other, c.Event, c.Type, c.Velocity, c.Mass, c.Offset)
	}
	for i, parameter := range p.Parameters {
		set(fmt.Sprintf("parameter.%d.record_type", i), parameter[0])
		if part, value, ok := parameter.Articulation(); ok {
			set(fmt.Sprintf("parameter.%d.type parameter.%[1]d.value", i), part, value)
		}
	}
	return f
}

func TestEveryPublicPDUHasItsListedValuesAndIsWrittenBackTheSame(t *testing.T) {
	table, err := os.ReadFile(filepath.Join(corpus, "EXPECTED.tsv"))
	if err != nil {
		t.Skipf("no public PDUs to test with: %v", err)
	}
	read := map[string]map[string]string{}
	for _, line := range strings.Split(strings.TrimRight(string(table), "\r\n"), "\n")[1:] {
		row := strings.Split(strings.TrimSuffix(line, "\r"), "\t")
		file, field, want := row[0], row[1], row[2]
		if read[file] == nil {
			data, _ := os.ReadFile(filepath.Join(corpus, file))
			p, err := Decode(data)
			if err != nil {
				t.Fatalf("%s: %v", file, err)
			}
			if read[file] = listed(p); !bytes.Equal(p.Encode(), data) {
				t.Errorf("%s is written as\n%x, not\n%x", file, p.Encode(), data)
			}
		}
		if got, has := read[file][field]; !has || got != want {
			t.Errorf("%s: %s is %q, want %q", file, field, got, want)
		}
	}
	if files, _ := filepath.Glob(filepath.Join(corpus, "*.raw")); len(files) != len(read) {
		t.Errorf("checked %d files of %d", len(read), len(files))
	}
}

var seventh = Header{Version: 7, Exercise: 1}

func samples() (state, fire, detonation, collision []byte) {
	return (&PDU{Header: seventh, State: &EntityState{ID: ID{1, 2, 3}}, Parameters: []Parameter{{}}}).Encode(),
		(&PDU{Header: seventh, Fire: &Fire{}}).Encode(),
		(&PDU{Header: seventh, Detonation: &Detonation{}}).Encode(),
		(&PDU{Header: seventh, Collision: &Collision{}}).Encode()
}

func with(data []byte, at int, values ...byte) []byte {
	data = bytes.Clone(data)
	copy(data[at:], values)
	return data
}

func TestBundlesAreSplitAndEachPartIsJudgedAlone(t *testing.T) {
	state, fire, detonation, collision := samples()
	nan := (&PDU{Header: seventh, State: &EntityState{Velocity: Vector{float32(math.NaN())}}}).Encode()
	for name, c := range map[string]struct {
		parts [][]byte
		want  string
	}{
		"all four":          {[][]byte{state, fire, detonation, collision}, "1 2 3 4"},
		"padded":            {[][]byte{collision, {0, 0, 0, 0}, fire, collision, {0, 0, 0, 0}}, "4 2 4"},
		"not padded":        {[][]byte{with(collision, 0, 6), with(fire, 0, 6)}, "4 2"},
		"another type":      {[][]byte{with(fire, 2, 25), state}, "unknown 1"},
		"another version":   {[][]byte{with(fire, 0, 5), state}, "unknown 1"},
		"cut short":         {[][]byte{fire, state[:100]}, "2 bad"},
		"half a header":     {[][]byte{fire, state[:6]}, "2 bad"},
		"no length":         {[][]byte{with(fire, 8, 0, 0), state}, "bad"},
		"a short body":      {[][]byte{with(collision, 2, 1), fire}, "bad 2"},
		"too many records":  {[][]byte{with(state, 19, 2), fire}, "bad 2"},
		"not a number":      {[][]byte{nan, fire}, "bad 2"},
		"beyond the planet": {[][]byte{with(state, 48, 0x7f, 0xe0), fire}, "bad 2"},
		"nothing":           {nil, ""},
	} {
		var got []string
		for part := range Split(slices.Concat(c.parts...)) {
			switch p, err := Decode(part); {
			case errors.Is(err, ErrUnknown):
				got = append(got, "unknown")
			case err != nil:
				got = append(got, "bad")
			default:
				got = append(got, fmt.Sprint(p.Kind))
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}

func TestTypesAndMarkingsAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		"1.2.225.1.3": "1.2.225.1.3.0.0", "1:2:300:4:5:6:7": "1.2.300.4.5.6.7", "  3 . 1  ": "3.1.0.0.0.0.0",
		"": "", "1.256": "", "1.2.3.4.5.6.7.8": "", "1..2": "", "-1": "", "jet": "",
	} {
		if got, err := ParseType(text); (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	if got := NewMarking("Zoë\x1b the Unready").Text(); got != "Zo?? the Un" {
		t.Errorf("got %q", got)
	}
}

func TestTimestampsAreComparedAcrossTheHour(t *testing.T) {
	before, after := Stamp(time.Hour-time.Second), Stamp(time.Hour+2*time.Second)
	if got := after.Since(before).Round(time.Millisecond); got != 3*time.Second || before.Since(after) >= 0 || after&1 != 0 {
		t.Errorf("%x is %s after %x", after, got, before)
	}
	if got := Stamp(30 * time.Minute); got != 1<<31 {
		t.Errorf("half past is %x", got)
	}
}

func FuzzDatagram(f *testing.F) {
	state, fire, detonation, collision := samples()
	f.Add(slices.Concat(collision, state, fire, detonation))
	f.Fuzz(func(t *testing.T, datagram []byte) {
		for part := range Split(datagram) {
			if p, err := Decode(part); err == nil {
				again, err := Decode(p.Encode())
				if err != nil || !bytes.Equal(again.Encode(), p.Encode()) || again.Issuer() != p.Issuer() {
					t.Errorf("%x does not come back: %v", part, err)
				}
			}
		}
	})
}

func FuzzParseType(f *testing.F) {
	f.Add("1.2.225.1")
	f.Fuzz(func(t *testing.T, text string) {
		if read, err := ParseType(text); err == nil {
			if again, err := ParseType(read.String()); again != read {
				t.Errorf("%v became %v, %v", read, again, err)
			}
		}
	})
}
