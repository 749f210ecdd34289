package sandbox_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

// world is a VM whose files are all roots, and what they have printed.
type world struct {
	*sandbox.VM
	t       testing.TB
	envs    map[string]*lua.LTable
	held    []lua.LValue
	frozen  []*sandbox.Frozen
	sources map[string]string
	output  strings.Builder
}

func newWorld(t testing.TB, limits sandbox.Limits) *world {
	w := &world{t: t, envs: map[string]*lua.LTable{}, sources: map[string]string{}}
	w.VM = sandbox.New(sandbox.Config{
		Limits: limits,
		Print:  func(line string) { w.output.WriteString(line + "\n") },
		Roots: func(visit func(lua.LValue)) (bytes int64) {
			for _, env := range w.envs {
				visit(env)
			}
			for _, v := range w.held {
				visit(v)
			}
			for _, f := range w.frozen {
				bytes += f.Held(visit)
			}
			return bytes
		},
	})
	t.Cleanup(w.Close)
	return w
}

func (w *world) env(path string) *lua.LTable {
	if w.envs[path] == nil {
		w.envs[path] = w.NewEnv()
	}
	return w.envs[path]
}

// try runs source as the file at path, and returns how it failed or nil.
func (w *world) try(path, source string, args ...lua.LValue) *sandbox.Error {
	w.t.Helper()
	w.sources[path] = source
	program, err := sandbox.Compile(path, []byte(source))
	if err == nil {
		err = w.Run(w.Load(program, w.env(path)), args...)
	}
	failure, ok := errors.AsType[*sandbox.Error](err)
	if err != nil && !ok {
		w.t.Fatalf("the error is a %T: %v", err, err)
	}
	return failure
}

// run is try for a script that must succeed. It returns what has been printed.
func (w *world) run(path, source string, args ...lua.LValue) string {
	w.t.Helper()
	if failure := w.try(path, source, args...); failure != nil {
		w.t.Fatalf("%v\n%s", failure, failure.Traceback)
	}
	return w.printed()
}

func (w *world) printed() string {
	defer w.output.Reset()
	return w.output.String()
}

func expect[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// sharedCases lists the scripts of a folder that lies beside the repository.
func sharedCases(t *testing.T, folder string) []string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("..", "..", "..", "..", "shared", "lua", folder, "*.lua"))
	if len(paths) == 0 {
		t.Skipf("no shared/lua/%s beside the repository", folder)
	}
	return paths
}
