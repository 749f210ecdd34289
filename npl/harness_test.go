package npl

import (
	"context"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"
)

const (
	thisNode  = "12D3KooWHd8aPXFJEk8QZ7kdRds9qAazxCRQYjy1wBN3589fosyd"
	otherNode = "12D3KooWFX4ixKQ9RFQBqYv81JhndeBaGrZ8toCR5jC3mi3iyxZp"
	thisName  = "k51qzi5uqu5dlo6vzp5x3w7mt8iokaqbegrbynggjngl4mzusc9apbos949z4w"
	otherName = "k51qzi5uqu5djfh50n3h9ls3s2tknyyovn38cp9qfjerey6f0r9bgsabe7eg69"
)

// files is a namespace in memory.
type files map[string]string

// parseFiles reads a txtar archive, whose comment is main.npl.
func parseFiles(text string) files {
	archive := txtar.Parse([]byte(strings.NewReplacer("$THIS", thisNode, "$OTHER", otherNode, "$SHOP", otherName).Replace(text)))
	all := files{"main.npl": strings.TrimPrefix(string(archive.Comment), "\n")}
	for _, file := range archive.Files {
		all[file.Name] = string(file.Data)
	}
	return all
}

func (f files) Find(_ context.Context, path string) (string, error) {
	for _, spelling := range []string{path, strings.ToLower(path)} {
		if _, ok := f[spelling]; ok {
			return spelling, nil
		}
	}
	return "", fs.ErrNotExist
}

func (f files) ReadFile(ctx context.Context, path string, limit int64) ([]byte, error) {
	path, err := f.Find(ctx, path)
	if int64(len(f[path])) > limit {
		return nil, fmt.Errorf("%s is larger than %d bytes", path, limit)
	}
	return []byte(f[path]), err
}

func (f files) open(t testing.TB, id string) *Namespace {
	t.Helper()
	ns, err := OpenNamespace(t.Context(), id, f)
	if err != nil {
		t.Fatal(err)
	}
	return ns
}

// posted is a letter that left the group.
type posted struct {
	to Endpoint
	Letter
}

// rig is a group, its Router and all that it has written.
type rig struct {
	*Group
	t testing.TB

	printed, logged, faults []string
	sent                    []posted
	// full refuses letters, unsent lets them be recalled, and resolving keeps
	// the other namespaces pending.
	full, unsent, resolving bool
	others                  map[string]*Namespace
}

func newRig(t testing.TB, source files, adjust ...func(*Config)) *rig {
	t.Helper()
	r := &rig{t: t, others: map[string]*Namespace{}}
	cfg := Config{
		Node: thisNode, Namespace: source.open(t, thisName), Router: r,
		Print: func(line string) { r.printed = append(r.printed, line) },
		Log:   func(line string) { r.logged = append(r.logged, line) },
		Fault: func(f *Fault) { r.faults = append(r.faults, f.Error()) },
	}
	for _, change := range adjust {
		change(&cfg)
	}
	r.Group = NewGroup(t.Context(), cfg)
	t.Cleanup(r.Close)
	return r
}

func onServer(c *Config) { c.Group = "server" }

// tight makes limits quick to reach.
func tight(c *Config) { c.Limits = Limits{Instructions: 2_000_000, Memory: 16 << 20} }

func (r *rig) Send(to Endpoint, l Letter) bool {
	if !r.full {
		r.sent = append(r.sent, posted{to, l})
	}
	return !r.full
}

func (r *rig) Recall(Endpoint, uint64) bool { return r.unsent }

func (r *rig) Namespace(id string, wait bool) (*Namespace, error) {
	if r.resolving && !wait {
		return nil, ErrPending
	}
	if ns := r.others[id]; ns != nil {
		return ns, nil
	}
	return nil, fmt.Errorf("cannot resolve %s", id)
}

// start activates main.npl, and runs what is due at once.
func (r *rig) start() *rig {
	r.t.Helper()
	if err := r.Start("main.npl", ""); err != nil {
		r.t.Fatal(err)
	}
	return r.run(0)
}

// run lets d pass in virtual time.
func (r *rig) run(d time.Duration) *rig {
	r.t.Helper()
	end := r.now + d
	for slices := 0; ; slices++ {
		at, wanted := r.Next()
		if !wanted || at > end {
			break
		}
		if slices > 1_000_000 {
			r.t.Fatal("the group never settles")
		}
		r.Slice(at)
	}
	r.Slice(end)
	return r
}

// deliver hands over one letter, and runs what it causes.
func (r *rig) deliver(from Sender, l Letter) *rig {
	r.t.Helper()
	if r.Receive(from, []Letter{l}) != 1 {
		r.t.Fatalf("the group did not take %+v", l)
	}
	return r.run(0)
}

// expect checks and forgets what was printed, a line for each argument.
func (r *rig) expect(lines ...string) *rig {
	r.t.Helper()
	got := strings.ReplaceAll(strings.Join(r.printed, "\n"), "\t", " ")
	if want := strings.Join(lines, "\n"); got != want {
		r.t.Errorf("printed:\n%s\nwant:\n%s\nfaults: %q\nlog: %q", got, want, r.faults, r.logged)
	}
	r.printed = nil
	return r
}

// expectFaults checks and forgets the faults: each must hold its text.
func (r *rig) expectFaults(texts ...string) *rig {
	r.t.Helper()
	expectHolding(r.t, "faults", r.faults, texts)
	r.faults = nil
	return r
}

func (r *rig) expectLog(texts ...string) *rig {
	r.t.Helper()
	expectHolding(r.t, "log", r.logged, texts)
	r.logged = nil
	return r
}

func expectHolding(t testing.TB, what string, lines, texts []string) {
	t.Helper()
	ok := len(lines) == len(texts)
	for i := 0; ok && i < len(lines); i++ {
		ok = strings.Contains(lines[i], texts[i])
	}
	if !ok {
		t.Errorf("%s: got %.2000q, want lines with %q", what, strings.Join(lines, " | "), texts)
	}
}

// lastSent gives the latest letter that left, and forgets them all.
func (r *rig) lastSent() posted {
	r.t.Helper()
	if len(r.sent) == 0 {
		r.t.Fatalf("nothing was sent; faults: %q; log: %q", r.faults, r.logged)
	}
	defer func() { r.sent = nil }()
	return r.sent[len(r.sent)-1]
}

func body(t testing.TB, json string) []byte {
	t.Helper()
	encoded, err := BodyFromJSON([]byte(json))
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

// script is a world that runs for a virtual minute.
type script struct {
	name, source string
	// want has " | " between prints, and spaces for tabs.
	want        string
	faults, log []string
}

func runScripts(t *testing.T, scripts []script, adjust ...func(*Config)) {
	t.Helper()
	for _, s := range scripts {
		t.Run(s.name, func(t *testing.T) {
			r := newRig(t, parseFiles(s.source), adjust...).start().run(time.Minute)
			r.expect(strings.Split(s.want, " | ")...).expectFaults(s.faults...).expectLog(s.log...)
		})
	}
}
