package npl

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"paranode/npl/internal/address"
	"paranode/npl/internal/sandbox"
)

// Files are the files of one version of a namespace. A script must read the
// same every time, because a sleeping neuron's code is compiled again.
type Files interface {
	// Find gives a file's path as it is stored, or fs.ErrNotExist.
	Find(ctx context.Context, path string) (string, error)
	// ReadFile reads a file of at most limit bytes.
	ReadFile(ctx context.Context, path string, limit int64) ([]byte, error)
}

// Namespace is a manifest and its files. Groups share one and never change it.
type Namespace struct {
	// ID is what scripts see as msg.namespace: a name or a release CID.
	ID       string
	Manifest *Manifest
	files    Files
	// layout is nil unless state follows neurons between its groups.
	layout *layout
	// tests says that test files count as scripts.
	tests bool
}

// OpenNamespace reads the manifest of files, if they have one.
func OpenNamespace(ctx context.Context, id string, files Files) (*Namespace, error) {
	ns := &Namespace{ID: id, Manifest: &Manifest{}, files: files}
	data, err := files.ReadFile(ctx, ManifestFile, maxManifest)
	if errors.Is(err, fs.ErrNotExist) {
		return ns, nil
	}
	if err != nil {
		return nil, err
	}
	if ns.Manifest, err = parseManifest(data); err != nil {
		return nil, err
	}
	return ns, nil
}

// Script gives the stored path of a neuron, or an error wrapping fs.ErrNotExist.
func (ns *Namespace) Script(ctx context.Context, path string) (string, error) {
	if test := address.IsTest(path); test && !ns.tests {
		return "", missingError(fmt.Sprintf("%.200q is no neuron but a test, which only paranode test runs", path))
	} else if !test && !address.IsScript(path) {
		return "", missingError(fmt.Sprintf("%.200q is no neuron: its name must end in .npl or .lua", path))
	}
	found, err := ns.files.Find(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", missingError(fmt.Sprintf("there is no file %.200q", path))
	}
	return found, err
}

type missingError string

func (e missingError) Error() string { return string(e) }
func (e missingError) Unwrap() error { return fs.ErrNotExist }

// Main gives the stored path of the player's first neuron.
func (ns *Namespace) Main(ctx context.Context) (string, error) {
	if ns.Manifest.Main != "" {
		return ns.Script(ctx, ns.Manifest.Main)
	}
	for _, usual := range []string{"main.npl", "main.lua"} {
		if path, err := ns.Script(ctx, usual); !errors.Is(err, fs.ErrNotExist) {
			return path, err
		}
	}
	return "", missingError("there is no main.npl: add one, or name another as main in " + ManifestFile)
}

// CheckManifest finds where the manifest disagrees with the paths of all the
// namespace's files, and keys that it does not know.
func (ns *Namespace) CheckManifest(ctx context.Context, paths []string) error {
	m := ns.Manifest
	faults := slices.Clone(m.unknown)
	checkMain := func(key, main, group string) {
		if path, err := ns.Script(ctx, main); err != nil {
			faults = append(faults, m.fault(key, "%s: %v: %s", key, err, adviseScript(main, paths)))
		} else if actual := m.GroupOf(path); actual != group && !m.partial {
			faults = append(faults, m.fault(key, "%s is in %s, but it is the main neuron of %s: change the groups' files",
				path, describeGroup(actual), describeGroup(group)))
		}
	}
	if main, err := ns.Main(ctx); m.Main != "" {
		checkMain("main", m.Main, PlayerGroup)
	} else if err == nil {
		checkMain("groups", main, PlayerGroup)
	}
	scripts := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !address.IsScript(path) })
	for _, group := range m.Groups {
		key := "groups." + group.Name
		if group.Main != "" {
			checkMain(key+".main", group.Main, group.Name)
		}
		for _, path := range scripts {
			if first := m.GroupOf(path); first != group.Name && group.files.match(path) {
				faults = append(faults, m.fault(key+".files", "%s is in both groups %q and %q: narrow the files of one", path, first, group.Name))
				break
			}
		}
	}
	for _, pattern := range m.public {
		if !slices.ContainsFunc(scripts, patterns{pattern}.match) {
			faults = append(faults, m.fault("public", "public: there is no neuron %q: %s", pattern, adviseScript(pattern, paths)))
		}
	}
	return errors.Join(append(faults, ns.checkFates(ctx, paths)...)...)
}

// CheckScripts compiles each neuron among paths, reads its declaration, and reports all that fail.
func (ns *Namespace) CheckScripts(ctx context.Context, paths []string) error {
	var faults []error
	for _, path := range paths {
		if err := ctx.Err(); err != nil {
			return err
		}
		if address.IsScript(path) {
			if _, err := ns.compile(ctx, path, path); err != nil {
				faults = append(faults, asFault(err, path))
			} else if _, err := ns.declarationOf(ctx, path); err != nil {
				faults = append(faults, err)
			}
		}
	}
	return errors.Join(faults...)
}

// compile reads a script, which error messages will call name.
func (ns *Namespace) compile(ctx context.Context, path, name string) (*sandbox.Program, error) {
	source, err := ns.files.ReadFile(ctx, path, maxScript)
	if err != nil {
		return nil, err
	}
	return sandbox.Compile(name, source)
}

func describeGroup(name string) string {
	if name == PlayerGroup {
		return "the player's group"
	}
	return fmt.Sprintf("group %q", name)
}
