package stage

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"paranode/examples/parallel"
	"paranode/node/internal/gallery"
	"paranode/npl"
)

const examplesDir = "../../../examples"

func readExample(t testing.TB, dir string) files {
	f, folder := files{}, os.DirFS(dir)
	err := fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = fs.ReadFile(folder, path)
			f[path] = string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// nowhere loses all mail.
type nowhere struct{}

func (nowhere) Send(npl.Endpoint, npl.Letter) bool             { return true }
func (nowhere) Recall(npl.Endpoint, uint64) bool               { return false }
func (nowhere) Namespace(string, bool) (*npl.Namespace, error) { return nil, fs.ErrNotExist }

// exampleGroups runs each group of a world for a while, by itself.
func exampleGroups(t testing.TB, f files) map[string]*draft {
	ns, err := npl.OpenNamespace(t.Context(), "test", f)
	if err != nil {
		t.Fatal(err)
	}
	main, err := ns.Main(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	mains, groups := map[string]string{npl.PlayerGroup: main}, map[string]*draft{}
	for _, group := range ns.Manifest.Groups {
		if group.Main != "" {
			mains[group.Name] = group.Main
		}
	}
	for name, main := range mains {
		g := npl.NewGroup(t.Context(), npl.Config{Node: "here", Namespace: ns, Group: name, Router: nowhere{},
			Fault: func(f *npl.Fault) { t.Errorf("group %q: %v", name, f) }})
		t.Cleanup(g.Close)
		cfg := Config{Player: name == npl.PlayerGroup, Owner: "here", Gallery: gallery.New(gallery.Config{Files: f})}
		t.Cleanup(cfg.Gallery.Close)
		cfg.Journey.Imports = ns.Manifest.Imports
		cfg.Presence.Self.Node, cfg.Presence.Lockstep = "here", true
		if !cfg.Player {
			cfg.Presence.Self.Group, cfg.Presence.Groups = name, []string{name}
		}
		p := &play{t: t}
		if p.Stage, err = New(g, cfg); err == nil {
			err = g.Start(main, "")
		}
		if err != nil {
			t.Fatal(err)
		}
		p.respond()
		groups[name] = &draft{p.run(2), f}
	}
	return groups
}

func TestEveryExampleSurvivesAReloadUnchanged(t *testing.T) {
	var dirs []string
	for _, pattern := range []string{"*/main.npl", "*/*/main.npl", "*/paranode.toml", "*/*/paranode.toml"} {
		found, _ := filepath.Glob(filepath.Join(examplesDir, pattern))
		for _, path := range found {
			dirs = append(dirs, filepath.Dir(path))
		}
	}
	if slices.Sort(dirs); len(dirs) < 15 {
		t.Fatalf("there are only %q", dirs)
	}
	for _, dir := range slices.Compact(dirs) {
		t.Run(strings.TrimPrefix(filepath.ToSlash(dir), examplesDir+"/"), func(t *testing.T) {
			if world := filepath.Base(dir); filepath.Base(filepath.Dir(dir)) == "parallel" {
				dir = t.TempDir()
				if err := parallel.Write(dir, world, parallel.Placement{}); err != nil {
					t.Fatal(err)
				}
			}
			f := readExample(t, dir)
			edited := maps.Clone(f)
			for path := range edited {
				if npl.IsScript(path) {
					edited[path] += "\n-- edited"
				}
			}
			for name, d := range exampleGroups(t, f) {
				before, shown := d.census(), d.shown()
				if err := d.reload(edited); err != nil {
					t.Fatal(err)
				}
				if after := d.census(); after != before {
					t.Errorf("group %q had %+v and has %+v", name, before, after)
				}
				if !reflect.DeepEqual(d.shown(), shown) {
					t.Errorf("group %q shows something else", name)
				}
			}
		})
	}
}
