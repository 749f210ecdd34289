package insight

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"paranode/npl"
)

func anyLine(*LogLine) bool { return true }

func TestTheJournalKeepsItsLastLines(t *testing.T) {
	j := newJournal()
	for i := range 2*maxLines + 7 {
		j.write(LogLine{Line: i, Text: strings.Repeat("é", i)})
	}
	all := j.after(0, anyLine)
	last := all[len(all)-1]
	if len(all) != maxLines || all[0].Line != maxLines+7 || last.Seq != all[0].Seq+maxLines-1 || len(last.Text) > maxText+len("…") {
		t.Fatalf("%d lines from %d", len(all), all[0].Line)
	}
	for after, want := range map[int64]int{last.Seq - 3: 3, last.Seq: 0, math.MaxInt64: 0, math.MinInt64: maxLines} {
		if got := len(j.after(after, anyLine)); got != want {
			t.Errorf("after %d: %d lines, want %d", after, got, want)
		}
	}
}

func TestTalkIsWrittenOnceForEachTimeThatItIsSaid(t *testing.T) {
	j := newJournal()
	for _, group := range []string{"a", "b", "b", "", "a", ""} {
		j.hear(LogLine{Group: group, Nick: "ann", Text: "hi"})
	}
	if got := j.after(0, anyLine); len(got) != 2 {
		t.Errorf("%+v", got)
	}
}

func outline(t *tree) (lines []string) {
	t.showChanges(func(h Hop) {
		lines = append(lines, fmt.Sprintf("%s %s:%s>%s:%s %s %d %s", h.Kind, h.From.Node, h.From.Path, h.To.Node, h.To.Path, h.Outcome, h.Instructions, h.Error))
	})
	slices.Sort(lines)
	return lines
}

func planted() *tree {
	t := newTree("me", "w", map[string]bool{"A": true, "B": true, "C": true})
	t.plant(Place{"A", "a"}, "a.npl", false)
	return t
}

func TestStepsMakeOneTreeInAnyOrderAndAHostSpeaksOnlyForItself(t *testing.T) {
	steps := []batch{
		{node: "A", steps: []step{{Hop: 2, Parent: firstHop, Kind: npl.AskHop, From: "a.npl", To: "b.npl", World: "w", Node: "B", Group: "b"}}},
		{node: "A", steps: []step{{Hop: firstHop, Ran: true, Instructions: 10}}},
		{node: "B", steps: []step{{Hop: 2, Failure: npl.Failed, Cause: "b.npl:1: no"}}},
		{node: "B", steps: []step{{Hop: 2, Ran: true, Instructions: 20}}},
		{node: "A", steps: []step{{Hop: 2, Failure: npl.Failed}}},
		{node: "A", steps: []step{{Hop: 3, Parent: 2, Kind: npl.RefusalHop}}},
		{node: "A", steps: []step{{Hop: 3, Ran: true, Instructions: 30}}},
		// None of these is its sender's to say.
		{node: "C", steps: []step{{Hop: firstHop, Failure: npl.Denied}, {Hop: 4, Parent: 2, Kind: npl.MessageHop}, {Hop: 5, Parent: 5, Kind: npl.AskHop}}},
		{node: "A", steps: []step{{Hop: 2, Ran: true, Instructions: 99}, {Hop: firstHop, Parent: 3, Kind: npl.MessageHop}}},
		{node: "B", steps: []step{{Hop: 6, Parent: 2, Kind: npl.ReplyHop}}},
	}
	want := []string{"ask A:a.npl>B:b.npl failed 20 b.npl:1: no", "message me:console>A:a.npl ran 10 ", "refusal B:b.npl>A:a.npl ran 30 "}
	for seed := range uint64(50) {
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
		grown := planted()
		for _, b := range steps {
			grown.grow(b)
		}
		grown.conclude(nil, Delivery{})
		if got := outline(grown); !slices.Equal(got, want) || !grown.settled() {
			t.Fatalf("seed %d: %q", seed, got)
		}
	}
}

func framed[Frame any](t testing.TB, frame Frame) []byte {
	var out bytes.Buffer
	if err := writeFrame(&out, frame); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func received(t testing.TB, data []byte) (answer, error) {
	return (&call{ctx: t.Context(), node: "A", in: bufio.NewReader(bytes.NewReader(data))}).next()
}

var oddAnswer = answer{
	Now:    time.Unix(1e9, 0),
	Groups: []report{{Neurons: []Neuron{{Condition: "<b>"}}, Edges: []countedEdge{{}}, Players: []player{{Nick: strings.Repeat("n", 999)}}}},
	Lines:  []LogLine{{Kind: chatKind, Nick: "ann"}},
	Map:    Map{Things: []Thing{{Kind: "x", Color: "url(x)"}}},
	Steps:  []step{{Hop: 2, Parent: firstHop, Kind: npl.AskHop, At: math.MaxInt64}, {Hop: firstHop, Failure: "won"}},
}

func TestAHostsAnswerIsTamedOrRefused(t *testing.T) {
	a, err := received(t, framed(t, oddAnswer))
	if err != nil {
		t.Fatal(err)
	}
	if r := a.Groups[0]; r.Neurons[0].Condition != Unloaded || len(r.Players[0].Nick) > maxName+3 || a.Lines[0].Kind == chatKind || a.Lines[0].Nick != "" ||
		a.Map.Things[0].Color != "#ffffff" || a.Map.Things[0].Kind != "object" || a.Steps[0].At > time.Minute || a.Steps[1].Failure != npl.Failed {
		t.Errorf("%+v", a)
	}
	for want, data := range map[string][]byte{
		"no JSON object": framed(t, answer{State: []byte(`{"a":`)}),
		"malformed":      framed(t, answer{Map: Map{Things: []Thing{{X: math.NaN()}}}}),
		"over the limit": {0xff, 0xff, 0xff, 0x7f},
		"EOF":            {0x10, 0xa0},
	} {
		if _, err := received(t, data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzFrames checks that whatever a host says can be shown.
func FuzzFrames(f *testing.F) {
	f.Add(framed(f, oddAnswer))
	f.Add(framed(f, answer{State: []byte("{}"), Outcome: Delivery{Failure: npl.Full}}))
	f.Add(framed(f, request{Purpose: forMap, Grant: []byte{1}, X: 1}))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = readFrame[request](bufio.NewReader(bytes.NewReader(data)), maxRequest)
		a, err := received(t, data)
		if err != nil {
			return
		}
		grown := planted()
		grown.grow(batch{"A", time.Now(), a.Steps})
		grown.fell()
		shown := []any{a.Map, Detail{State: a.State}}
		grown.showChanges(func(h Hop) { shown = append(shown, h) })
		if _, err := json.Marshal(shown); err != nil {
			t.Error(err)
		}
	})
}
