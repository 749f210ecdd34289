package npl

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"
)

// records are what checkpoints have put.
type records map[string][]byte

func (saved records) all() iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for _, key := range slices.Sorted(maps.Keys(saved)) {
			if !yield(key, saved[key]) {
				return
			}
		}
	}
}

// lasting is a rig that can be edited and restarted.
type lasting struct {
	*rig
	source files
	saved  records
	adjust []func(*Config)
}

// obey is a handler that runs msg.code with the file's globals.
const obey = `
NPL.this(function() if msg.code then assert(loadstring(msg.code))() end end)
`

func newLasting(t testing.TB, source string, adjust ...func(*Config)) *lasting {
	t.Helper()
	w := &lasting{source: parseFiles(source), saved: records{}, adjust: adjust}
	w.rig = newRig(t, w.source, adjust...).start()
	return w
}

// post queues a message from a host of the namespace.
func (w *lasting) post(path, json string) *lasting {
	w.t.Helper()
	host := Sender{Endpoint{otherNode, thisName, "other"}, true}
	if w.Receive(host, []Letter{{To: path, From: "sender.npl", Body: body(w.t, json)}}) != 1 {
		w.t.Fatal("the group did not take the message")
	}
	return w
}

// tell runs code as an activation of a neuron that obeys.
func (w *lasting) tell(path, code string) *lasting {
	w.t.Helper()
	w.post(path, `{"code": "`+strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", " ").Replace(code)+`"}`).run(0)
	return w
}

func (w *lasting) do(code string) *lasting { return w.tell("main.npl", code) }

func (w *lasting) wait(d time.Duration) *lasting {
	w.run(d)
	return w
}

func (w *lasting) tryReload(source string) error {
	w.t.Helper()
	next := parseFiles(source)
	err := w.Reload(next.open(w.t, thisName))
	if err == nil {
		w.source = next
	}
	return err
}

func (w *lasting) reload(source string) *lasting {
	w.t.Helper()
	if err := w.tryReload(source); err != nil {
		w.t.Fatal(err)
	}
	return w
}

// save gives how many bytes a checkpoint put.
func (w *lasting) save() (bytes int) {
	put := map[string]bool{}
	w.Checkpoint(func(key string, value []byte) {
		if put[key] {
			w.t.Errorf("one checkpoint has %s twice", key)
		}
		put[key] = true
		if w.saved[key], bytes = value, bytes+len(key)+len(value); value == nil {
			delete(w.saved, key)
		}
	})
	return bytes
}

// restart goes on in a new group, from a checkpoint.
func (w *lasting) restart() *lasting {
	w.t.Helper()
	w.save()
	w.expectFaults()
	old := w.rig
	w.rig = newRig(w.t, w.source, w.adjust...)
	if w.others = old.others; old.scene != nil {
		old.scene.(*fakeScene).moveTo(w.Group)
	}
	if err := w.Restore(w.saved.all()); err != nil {
		w.t.Fatal(err)
	}
	return w
}

// edit is a case of the rule that a reload and a restart share.
type edit struct {
	name string
	// In source, $V is 1 and then 2. The neuron main.npl obeys.
	source, change, show string
	// want is what show prints after the edit.
	want string
}

func (e edit) version(v string) string {
	main, others, _ := strings.Cut(e.source, "\n-- ")
	if others != "" {
		others = "-- " + others
	}
	return strings.ReplaceAll("local edited = $V "+obey+main+"\n"+others, "$V", v)
}

// runEdits checks each case by every way that leads from the old code to the new.
func runEdits(t *testing.T, edits []edit) {
	t.Helper()
	ways := map[string]func(*lasting, edit){
		"reload":              func(w *lasting, e edit) { w.reload(e.version("2")) },
		"restart then reload": func(w *lasting, e edit) { w.restart().reload(e.version("2")) },
		"reload then restart": func(w *lasting, e edit) { w.save(); w.reload(e.version("2")).restart().restart() },
		"restart on new code": func(w *lasting, e edit) { w.source = parseFiles(e.version("2")); w.restart() },
		"there and back":      func(w *lasting, e edit) { w.reload(e.version("2")).reload(e.version("1")).reload(e.version("2")) },
		"after sleep":         func(w *lasting, e edit) { w.save(); w.freeze(w.idleNeurons()); w.reload(e.version("2")).restart() },
		"after a failure": func(w *lasting, e edit) {
			new(fakeScene).moveTo(w.Group)
			failing := strings.Replace(e.version("3"), "local edited", "NPL.migrate(function() error('no') end) local edited", 1)
			if w.tryReload(failing) == nil {
				w.t.Fatal("the failure went unnoticed")
			}
			w.reload(e.version("2"))
		},
	}
	for _, e := range edits {
		for way, follow := range ways {
			t.Run(e.name+"/"+way, func(t *testing.T) {
				w := newLasting(t, e.version("1")).do(e.change)
				follow(w, e)
				w.do(e.show).expect(strings.Split(e.want, " | ")...).expectFaults()
			})
		}
	}
}
