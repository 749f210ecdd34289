package amend

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	nodeA = "12D3KooWHd8aPXFJEk8QZ7kdRds9qAazxCRQYjy1wBN3589fosyd"
	nodeB = "12D3KooWFX4ixKQ9RFQBqYv81JhndeBaGrZ8toCR5jC3mi3iyxZp"
)

var scripts = []string{"s/a.npl", "s/b.npl", "s/c.npl", "x.npl", "t/[1] it's \"é\".npl", "!bang.npl", "t/a*.npl", "t/ab.npl"}

func edited(t *testing.T, text string, edit func(*Manifest) error) string {
	t.Helper()
	m, err := Open([]byte(text), scripts)
	if err == nil {
		err = edit(m)
	}
	if err != nil {
		t.Fatalf("%v, in\n%s", err, text)
	}
	data, err := m.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func assigned(t *testing.T, text, path, group string) string {
	t.Helper()
	return edited(t, text, func(m *Manifest) error { return m.Assign(path, group) })
}

// savings are the ways in which editors save a text.
var savings = []func(string) string{
	func(text string) string { return text },
	func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
	func(text string) string {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return wide
	},
}

var moves = []struct{ path, from, to, before, after string }{
	{"x.npl", "", "new one", "", "[groups.\"new one\"]\nfiles = [\"x.npl\"]\n"},
	{"x.npl", "", "n", "name = 'w'\n# end", "name = 'w'\n# end\n\n[groups.n]\nfiles = [\"x.npl\"]"},
	{"s/a.npl", "s", "", "[groups.s]\nfiles = [ 's/**' ] # all\n", "[groups.s]\nfiles = [ 's/**', '!s/a.npl' ] # all\n"},
	{"s/a.npl", "s", "t", "Groups.s.FILES=['S']\nGroups.t.files=[]\n", "Groups.s.FILES=['S', '!s/a.npl']\nGroups.t.files=['s/a.npl']\n"},
	{"s/a.npl", "s", "t", "groups = {s = {files = ['s/a.npl','s/b.npl','s/c.npl']}, t.files = ['t']}\n", "groups = {s = {files = ['s/b.npl','s/c.npl']}, t.files = ['t', 's/a.npl']}\n"},
	{"s/b.npl", "s", "", "[groups]\ns.files = [\n\t's/a.npl', # a ]\n\t's/b.npl',\n\t# c\n\t's/c.npl',\n]\n", "[groups]\ns.files = [\n\t's/a.npl', # a ]\n\t# c\n\t's/c.npl',\n]\n"},
	{"s/a.npl", "s", "", "[groups.s]\nfiles = [\n  '.\\s\\A.npl', # why\n  's/b.npl'\n]\n", "[groups.s]\nfiles = [\n  '!.\\s\\A.npl', # why\n  's/b.npl'\n]\n"},
	{"x.npl", "", "s", "[groups.s]\nfiles = [\n  \"s\" # all\n]\n", "[groups.s]\nfiles = [\n  \"s\", # all\n  \"x.npl\"\n]\n"},
	{"x.npl", "", "s", "[groups.s]\nfiles = [\n  # none yet\n]\n", "[groups.s]\nfiles = [\n  \"x.npl\",\n  # none yet\n]\n"},
	{"!bang.npl", "", "s", "groups.s.files = ['s/*']\n", "groups.s.files = ['s/*', './!bang.npl']\n"},
	{scripts[4], "t", "", "groups.t.files = ['t']\n", "groups.t.files = ['t', \"!t/[1] it's \\\"é\\\".npl\"]\n"},
}

func TestAMoveIsTheSmallestEditAndMovingBackUndoesIt(t *testing.T) {
	for _, c := range moves {
		for i, save := range savings {
			if c.before == "" && i > 0 {
				continue
			}
			if got := assigned(t, save(c.before), c.path, c.to); got != save(c.after) {
				t.Errorf("got  %q\nwant %q", got, save(c.after))
			} else if back := assigned(t, got, c.path, c.from); back != save(c.before) {
				t.Errorf("back %q\nwant %q", back, save(c.before))
			}
		}
	}
}

func TestAStarInANameTakesNoOtherFileAlong(t *testing.T) {
	if got := assigned(t, "groups.t.files = ['t']", "t/a*.npl", ""); got != "groups.t.files = ['t', '!t/a*.npl', 't/ab.npl']" {
		t.Errorf("got %s", got)
	}
	m, _ := Open(nil, []string{"a.npl", "A.npl"})
	if err := m.Assign("a.npl", "s"); err == nil || !strings.Contains(err.Error(), "rename one") {
		t.Errorf("got %v", err)
	}
}

func TestHostsAndPublicAreWrittenLikeTheirNeighbours(t *testing.T) {
	ids := strings.NewReplacer("$A", nodeA, "$B", nodeB)
	for before, after := range map[string]string{
		"[groups.s]\n  files = ['s'] # all\n":                                        "[groups.s]\n  files = ['s'] # all\n  hosts = ['$B']\n",
		"groups . 's'.files = ['s']":                                                 "groups . 's'.files = ['s']\ngroups . 's'.hosts = ['$B']",
		"groups.s = {files = ['s'], place = 'roaming'}":                              "groups.s = {files = ['s'], hosts = ['$B', '$A'], place = 'roaming'}",
		"[groups.s]\nfiles = ['s']\nhosts = [\"$A\"] # home":                         "[groups.s]\nfiles = ['s']\nhosts = [\"$B\"] # home",
		"[groups.s]\nfiles = ['s']\nplace = 'roaming'\nhosts = ['*']":                "[groups.s]\nfiles = ['s']\nplace = 'roaming'\nhosts = ['$B', '*']",
		"[groups.s]\nfiles=[]\nplace='roaming'\nhosts=[\n '$A', # a\n '$B' # b\n]\n": "[groups.s]\nfiles=[]\nplace='roaming'\nhosts=[\n '$B', # b\n '$A' # a\n]\n",
	} {
		if got := edited(t, ids.Replace(before), func(m *Manifest) error { return m.Prefer("s", nodeB, nodeA) }); got != ids.Replace(after) {
			t.Errorf("got  %q\nwant %q", got, ids.Replace(after))
		}
	}
	for before, after := range map[string]string{
		"name = 'w'\n[groups.s]\nfiles = ['s']": "name = 'w'\npublic = ['x.npl']\n[groups.s]\nfiles = ['s']",
		"[groups.s]\nfiles = ['s']":             "public = ['x.npl']\n[groups.s]\nfiles = ['s']",
		"public = ['**']":                       "public = ['**']",
	} {
		if got := edited(t, before, func(m *Manifest) error { return m.MakePublic("x.npl") }); got != after {
			t.Errorf("got  %q\nwant %q", got, after)
		}
	}
}

var remark = regexp.MustCompile(`# r\d+`)

// randomManifest writes two groups in any style, with numbered comments wherever TOML allows.
func randomManifest(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	gap := func() string {
		return pick("", "", " ", "\n  ", " # r"+pick("1", "2", "3")+pick("4", "5", "6")+" ], '\n\t")
	}
	list := func(entries ...string) string {
		text := "[" + gap()
		for i, entry := range entries {
			quote := pick(`'`, `"`, `"""`)
			if text += quote + entry + quote + gap(); i < len(entries)-1 || random.IntN(2) == 0 {
				text += "," + gap()
			}
		}
		return text + "]"
	}
	s, t := list([][]string{{"s"}, {"s/**", "!s/b.npl"}, {"s/a.npl", "s/b.npl", "s/c.npl"}, {}}[random.IntN(4)]...), list("t/*.npl", "x.npl")
	hosts := list(nodeA, "*", nodeB)
	return savings[random.IntN(2)](strings.NewReplacer("$S", s, "$T", t, "$H", hosts).Replace(pick(
		"# r0\n[groups.s]\nfiles = $S\n[groups.t] # r1\nfiles=$T # r2\nplace='roaming'\nhosts=$H",
		"groups.s.files = $S\ngroups.t.files = $T\ngroups.t.place='roaming'\ngroups.t.hosts=$H\n[state]\n",
		"groups = { s = { files = $S }, t = {hosts = $H, files = $T, place='roaming'} } # r0\n",
		"[groups]\ns = {files = $S}\n't'.files = $T\nt.hosts = $H\nt.place='roaming'\n")))
}

func TestAnyMovesInAnyStyleSucceedAndKeepEveryComment(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		text := randomManifest(random)
		remarks := slices.Sorted(slices.Values(remark.FindAllString(text, -1)))
		for range 6 {
			path, group := scripts[random.IntN(len(scripts))], []string{"", "s", "t", "new"}[random.IntN(4)]
			text = assigned(t, text, path, group)
			text = edited(t, text, func(m *Manifest) error {
				return m.Prefer([]string{"s", "t"}[random.IntN(2)], []string{nodeA, nodeB}[random.IntN(2)], nodeA)
			})
			if parsed, _ := parse([]byte(text)); parsed.GroupOf(path) != group {
				t.Fatalf("%s is not in %q:\n%s", path, group, text)
			}
			if !slices.Equal(remarks, slices.Sorted(slices.Values(remark.FindAllString(text, -1)))) {
				t.Fatalf("of %q it has left\n%s", remarks, text)
			}
		}
	}
}

func FuzzAssign(f *testing.F) {
	for i, c := range moves {
		f.Add([]byte(c.before), uint8(i), c.to)
	}
	f.Add([]byte(randomManifest(rand.New(rand.NewPCG(3, 4)))), uint8(0), "t")
	f.Fuzz(func(t *testing.T, data []byte, which uint8, group string) {
		path := scripts[int(which)%len(scripts)]
		m, err := Open(data, scripts)
		if err != nil || m.Assign(path, group) != nil || m.MakePublic(path) != nil || group != "" && m.Prefer(group, nodeB, nodeA) != nil {
			return
		}
		data, _ = m.Bytes()
		if parsed, err := parse(data); err != nil || parsed.GroupOf(path) != group || !parsed.IsPublic(path) {
			t.Errorf("got %v from %q", err, data)
		}
	})
}
