package mail

import (
	"bytes"
	"encoding/hex"
	"flag"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"paranode/node/internal/hosting"
	"paranode/npl"
)

var update = flag.Bool("update", false, "write the fixture of today's records")

const (
	sampleRoute = routePrefix + "0000000000000002"
	sampleBatch = sampleRoute + "/0000000000000009"
)

func sampleRecords() records {
	return records{
		memoryKey:                   encodeRecord(uint64(77)),
		numberedKey(inletPrefix, 1): encodeRecord(inletRecord{Channel: 5, Node: "n", Group: "g", Memory: 77, Started: true, Taken: 40}),
		sampleRoute:                 encodeRecord(routeRecord{Channel: 6, Node: "n", Group: "g", Memory: 33, First: 10, Unsent: 11, End: 12}),
		sampleBatch:                 encodeRecord(toWire([]npl.Letter{numbered(9), numbered(10), numbered(11)})),
	}
}

// lonelyBox is in an office that has no network.
func lonelyBox() *Box {
	o := &Office{cfg: Config{Hosts: &hosting.Table{}}, boxes: map[boxKey]*Box{}, closed: true}
	return must(o.Open("", "server", nil, 0))
}

func TestVersion1OfTheRecordsIsRead(t *testing.T) {
	const path = "testdata/records-v1.txt"
	if *update {
		var text []byte
		for key, value := range sampleRecords().sorted() {
			text = fmt.Appendf(text, "%s %x\n", key, value)
		}
		if err := os.WriteFile(path, text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	fixture := records{}
	for line := range strings.Lines(string(must(os.ReadFile(path)))) {
		fields := strings.Fields(line)
		fixture[fields[0]] = must(hex.DecodeString(fields[1]))
	}
	b := lonelyBox()
	if err := b.Restore(fixture.sorted()); err != nil {
		t.Fatal(err)
	}
	other := npl.Endpoint{Node: "n", Group: "g"}
	if in := b.inlets[inletName{5, other}]; b.memory != 77 || in == nil || !in.started || in.taken != 40 || in.memory != 77 {
		t.Errorf("the memory is %d, and the inlet %+v", b.memory, in)
	}
	r := b.routes[other]
	if r == nil || r.id != 6 || r.first != 10 || r.memory != 33 {
		t.Fatalf("the route is %+v", r)
	}
	expectNumbered(t, r.inFlight, 10, 10)
	expectNumbered(t, r.waiting, 11, 11)
}

func TestBadRecordsAreRefusedByName(t *testing.T) {
	route := func(first, unsent, end uint64) []byte {
		return encodeRecord(routeRecord{Node: "n", First: first, Unsent: unsent, End: end})
	}
	letters := func(l npl.Letter) []byte { return encodeRecord(toWire([]npl.Letter{l, l, l})) }
	crowd := records{}
	for serial := range uint64(maxRoutesPerPeer + 1) {
		key := numberedKey(routePrefix, 10+serial)
		crowd[key], crowd[numberedKey(key+"/", 0)] = route(0, 0, 3), letters(numbered(1))
	}
	for _, c := range []struct {
		change records
		want   string
	}{
		{records{memoryKey: {2, 0}}, `"memory": it has version 2, and this Paranode reads up to 1`},
		{records{"later": {2, 0}}, `"later": it has version 2`},
		{records{"other": {1, 0}}, `"other": there is no such record`},
		{records{memoryKey: {}}, "it has no version"},
		{records{memoryKey: {1, 0xff}}, `"memory": cbor`},
		{records{sampleBatch: nil}, "from 10 on are missing"},
		{records{sampleRoute: nil}, "there is no such record"},
		{records{sampleRoute: route(10, 13, 12)}, "malformed"},
		{records{sampleRoute: route(8, 8, 12)}, "malformed"},
		{records{sampleRoute: route(10, 10, 11)}, "malformed"},
		{records{sampleRoute: route(10, 10, 1<<63)}, "malformed"},
		{records{sampleRoute: encodeRecord(routeRecord{Namespace: "?", First: 10, Unsent: 10, End: 12})}, "malformed"},
		{records{sampleBatch: letters(npl.Letter{To: "a"})}, "malformed"},
		{records{sampleBatch: letters(npl.Letter{To: "a", From: "b", Body: make([]byte, batchBytes)})}, "malformed"},
		{records{sampleBatch: append([]byte{1}, make([]byte, maxFrame)...)}, "over the limit"},
		{records{numberedKey(inletPrefix, 3): sampleRecords()[numberedKey(inletPrefix, 1)]}, "malformed"},
		{crowd, "64 to one node"},
	} {
		saved := sampleRecords()
		for key, value := range c.change {
			saved.put(key, value)
		}
		if err := lonelyBox().Restore(saved.sorted()); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestTooManyInletsAreForgottenAndSendersToldSo(t *testing.T) {
	b := lonelyBox()
	err := b.Restore(func(yield func(string, []byte) bool) {
		for n := range uint64(maxRestoredInlets + 1) {
			yield(numberedKey(inletPrefix, n), encodeRecord(inletRecord{Channel: n}))
		}
		yield(memoryKey, encodeRecord(uint64(77)))
	})
	if err != nil || len(b.inlets) != maxRestoredInlets || b.memory == 77 {
		t.Errorf("%d inlets, memory %d, %v", len(b.inlets), b.memory, err)
	}
}

// FuzzRestore checks that whatever is restored is saved as records that restore again.
func FuzzRestore(f *testing.F) {
	sample := sampleRecords()
	f.Add(sample[memoryKey], sample[numberedKey(inletPrefix, 1)], sample[sampleRoute], sample[sampleBatch], sampleBatch)
	f.Fuzz(func(t *testing.T, memory, inlet, route, batch []byte, key string) {
		saved := records{memoryKey: memory, numberedKey(inletPrefix, 1): inlet, sampleRoute: route}
		saved[key] = batch
		for life := range 2 {
			before, b := maps.Clone(saved), lonelyBox()
			if err := b.Restore(saved.sorted()); err != nil {
				if life > 0 {
					t.Fatal(err)
				}
				return
			}
			b.Keep(true)
			b.Suspend(&group{})
			if b.Checkpoint(saved.put); life > 0 && !maps.EqualFunc(before, saved, bytes.Equal) {
				t.Fatalf("the records were %q, and became %q", before, saved)
			}
		}
	})
}
