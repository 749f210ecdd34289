package npl

import (
	"errors"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func manifestFixture(t testing.TB) string {
	t.Helper()
	data, err := os.ReadFile("testdata/manifest-v1.toml")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestAManifestReadsTheSameHoweverItWasSaved(t *testing.T) {
	clean := manifestFixture(t)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	want := &Manifest{
		Name: "lobby", Main: "start.npl", Imports: map[string]string{"shop": otherName}, public: patterns{"server/counter.npl"},
		Groups: []HostedGroup{
			{Name: "arena", Roaming: true, Hosts: []string{otherNode, AnyHost}, files: selection{{Pattern: "arena/*.lua"}}},
			{Name: "server", Main: "server/start.npl", Hosts: []string{thisNode}, files: selection{{Pattern: "server/**"}}},
		},
	}
	for name, text := range map[string]string{
		"clean":       clean,
		"BOM":         "\ufeff" + clean,
		"CRLF":        strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":          strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":      utf16,
		"backslashes": strings.NewReplacer(`"server/**"`, `'.\Server\**'`, `"server/counter.npl"`, `"server\\Counter.NPL"`).Replace(clean),
		"a format":    "format = 1\n" + clean,
	} {
		got, err := parseManifest([]byte(text))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if got.lines = nil; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestWhichGroupAFileIsIn(t *testing.T) {
	m, err := parseManifest([]byte(`
groups.a.files = ["deep/**", "flat/*.npl"]
groups.b.files = ["folder", "odd [1] {x}.npl", "Сервер/", "caf\u00e9.npl"]`))
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"deep/x/y.npl": "a", "DEEP/y.npl": "a", "flat/y.npl": "a", "flat/x/y.npl": "", "main.npl": "",
		"folder/x/y.npl": "b", "folders/y.npl": "", "odd [1] {x}.npl": "b", "сервер/y.npl": "b", "cafe\u0301.npl": "b",
	} {
		if got := m.GroupOf(path); got != want {
			t.Errorf("%s is in %q, want %q", path, got, want)
		}
	}
}

func TestABadManifestNamesItsLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"\nname = ":                                              "2: ",
		"name =\u00a0'a'":                                        "1: a no-break space",
		"\nname = “a”":                                           "2: a curly quote",
		"name = 5":                                               "1: wrong type of value: expected text",
		"\npublic = 'a.npl'":                                     "2: wrong type of value: expected a list",
		`main = "server\main.npl"`:                               "1: ",
		"main = 'model.glb'":                                     "1: main is \"model.glb\"",
		"main = '../main.npl'":                                   "1: main: the path",
		"main = 'nope.npl'":                                      "1: main: there is no file",
		"\n\npubilc = []":                                        `3: unknown key "pubilc"`,
		"format = 2\nnew = 1":                                    "1: format 2 is newer",
		"\npublic = ['nope.npl']":                                "2: public: there is no neuron",
		"[imports]\n\nshop = 'shop'":                             `3: import "shop": bad link`,
		"\n[groups.a]":                                           `2: group "a" has no files`,
		"[groups.a]\nfile = ['s']":                               `2: unknown key "groups.a.file"`,
		"[groups.a]\nfiles = ['**']":                             `1: main.npl is in group "a"`,
		"[groups.a]\nfiles = ['s']\nplace = 'moon'":              `3: place is "moon"`,
		"[groups.a]\nfiles = ['s']\nhosts = ['me']":              `3: hosts: "me" is not a peer ID`,
		"[groups.a]\nfiles = ['s']\nhosts = ['*']":               "3: a pinned group has exactly one host",
		"[groups.a]\nfiles = ['s']\nmain = 'main.npl'":           "3: main.npl is in the player's group",
		"[groups.a]\nfiles = ['s']\n[groups.b]\nfiles = ['s/*']": "4: s/a.npl is in both groups",
		"[groups.a]\nfiles = ['s']\ndurable = 'yes'":             "3: wrong type of value: expected true or false",
		"[state]\n\ns/old.npl = 'drop'":                          "3: a line of state needs quotes",
		"[state]\nold.npl = 'drop'":                              "2: a line of state needs quotes",
		"[state]\n'old.npl' = drop":                              "2: ",
		"[state]\n'old.npl' = true":                              "2: wrong type of value: expected text",
		"[state]\n\n'old.npl' = 'delete'":                        `3: state: old.npl is given "delete"`,
		"[state]\n'old/**' = 'drop'":                             `2: state: "old/**" is no neuron`,
		"[state]\n'../old.npl' = 'drop'":                         "2: state: the path",
		"[state]\n'./old.npl' = 'drop'\n'old.npl' = 'keep'":      "3: state has two lines for old.npl",
		"[state]\n\n'./old.npl' = 'new.npl'":                     "3: state: the heir of old.npl: there is no file",
		"[state]\n's/a.npl' = 'main.npl'":                        "2: state: s/a.npl still exists",
		"[state]\n'a.npl' = 'b.npl'\n'b.npl' = 'a.npl'":          "2: state: the heirs of a.npl lead in a circle",
		"name = 'a'\nname = 'b'":                                 "2: ",
		"x = " + strings.Repeat("[", 100_000):                    "1: more than",
		"[groups.a]\nfiles = ['" + strings.Repeat("*a", maxWildcards+1) + "']\n": "2: groups.a.files",
	} {
		source := files{ManifestFile: text, "main.npl": "", "s/a.npl": ""}
		ns, err := OpenNamespace(t.Context(), thisName, source)
		if err == nil {
			err = ns.CheckManifest(t.Context(), slices.Collect(maps.Keys(source)))
		}
		if err == nil || !strings.HasPrefix(err.Error(), ManifestFile+":"+want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestANeuronThatWasRenamedTwiceGoesToItsLastName(t *testing.T) {
	m, err := parseManifest([]byte(`[state]
'.\s\a.npl' = "s/b.npl"
"s/b.npl" = "./s/c.npl"
"s/d.npl" = "s/e.npl"
"s/e.npl" = "Drop"
"s/f.lua" = "keep"`))
	want := []Fate{{"s/a.npl", "s/c.npl", false, 2}, {"s/b.npl", "s/c.npl", false, 3}, {"s/d.npl", "", true, 4}, {"s/e.npl", "", true, 5}, {"s/f.lua", "", false, 6}}
	if err != nil || !slices.Equal(m.Fates, want) {
		t.Fatalf("got %+v, %v", m, err)
	}
	if fate, found := m.FateOf("S/B.npl"); !found || fate != want[1] {
		t.Errorf("got %+v", fate)
	}
}

func TestAReleaseMayHaveKeysOfALaterVersion(t *testing.T) {
	ns := files{ManifestFile: "colour = 'red'\n[groups.a]\nfiles = ['s']\ndurable = true"}.open(t, thisName)
	if ns.Manifest.GroupOf("s/a.npl") != "a" {
		t.Errorf("got %+v", ns.Manifest)
	}
}

func TestCheckScriptsReportsEverySyntaxError(t *testing.T) {
	source := files{"a.npl": "\nx = ", "b.LUA": "(", "c.npl": "", "d.txt": "("}
	err := source.open(t, thisName).CheckScripts(t.Context(), slices.Sorted(maps.Keys(source)))
	if err == nil {
		t.Fatal("no error")
	}
	expectHolding(t, "errors", strings.Split(err.Error(), "\n"), []string{"a.npl:2: ", "b.LUA:1: "})
}

func FuzzManifest(f *testing.F) {
	f.Add(manifestFixture(f), "server/a.npl")
	f.Add("groups = {a = {files = ['**/*'], hosts = []}}\n[[x.y]]\n'a'.b = 1", "x")
	f.Add("[state]\n'a.npl' = 'b.npl'\n'b.npl' = 'drop'\nc.npl = 'keep'", "a.npl")
	f.Fuzz(func(t *testing.T, text, path string) {
		m, err := parseManifest([]byte(text))
		if err != nil {
			if fault, ok := errors.AsType[*Fault](err); !ok || fault.Line < 1 {
				t.Fatalf("the error has no line: %v", err)
			}
			return
		}
		group := m.GroupOf(path)
		if group != PlayerGroup && !slices.ContainsFunc(m.Groups, func(g HostedGroup) bool { return g.Name == group }) {
			t.Fatalf("%q is in the unknown group %q", path, group)
		}
	})
}
