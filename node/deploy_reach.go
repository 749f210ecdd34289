package node

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"paranode/node/internal/control"
	"paranode/node/internal/stage"
	"paranode/npl"
)

// notPublic is the code of a refusal that DeployOptions.Public overcomes.
const notPublic = "not-public"

// amended is a release with another manifest.
type amended struct {
	npl.Files
	manifest string
}

func (a amended) ReadFile(ctx context.Context, path string, limit int64) ([]byte, error) {
	if path == npl.ManifestFile {
		return []byte(a.manifest), nil
	}
	return a.Files.ReadFile(ctx, path, limit)
}

// keepReachable refuses a move that would cut a neuron off from its callers, unless
// making it public mends that and is allowed. New warnings become notes.
func (d *deployment) keepReachable(ctx context.Context, mayPublish bool) error {
	checker, err := stage.NewChecker()
	if err != nil {
		return err
	}
	files, _ := d.current.release.Files(ctx) // which cannot fail
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	before, _, err := checker.Check(ctx, d.current.release, paths, nil)
	if err != nil {
		return err
	}
	after, _, err := checker.Check(ctx, amended{d.current.release, d.manifest.Text()}, paths, func(string) bool { return false })
	if err != nil {
		return err
	}
	old := map[npl.Finding]bool{}
	for _, f := range before {
		old[f] = true
	}
	var private, denied, broken []string
	for _, f := range after {
		line := fmt.Sprintf("%s:%d: %s", f.Path, f.Line, f.Message)
		switch path := f.Private; {
		case old[f]:
		case !f.IsError():
			d.note("%s", line)
		case path == "":
			broken = append(broken, line)
		case !slices.Contains(private, path):
			private, denied = append(private, path), append(denied, fmt.Sprintf("%s:%d activates %s", f.Path, f.Line, path))
		}
	}
	if len(broken) > 0 {
		return fmt.Errorf("the world would have mistakes:\n%s", strings.Join(broken, "\n"))
	}
	if len(private) > 0 && !mayPublish {
		return control.Coded{Code: notPublic, Err: fmt.Errorf("a player's node may activate a hosted neuron only if that is public, and\n  %s\nIf anyone may send it anything, make it public: use --public, or add %q to public in %s",
			strings.Join(denied, "\n  "), private, npl.ManifestFile)}
	}
	for _, path := range private {
		if err := d.manifest.MakePublic(path); err != nil {
			return err
		}
		d.note("%s is now public: anyone may send it anything.", path)
	}
	return nil
}
