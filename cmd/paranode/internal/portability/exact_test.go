package portability

import (
	"bytes"
	"fmt"
	"go/types"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"golang.org/x/tools/go/packages"
)

const command = "paranode/cmd/paranode"

// exactPackages must compute the same bits on every processor.
var exactPackages = []string{
	"paranode/npl/...",
	"paranode/node/internal/stage/...", "paranode/node/internal/presence/...",
	"paranode/assets/model", "paranode/world", "paranode/world/internal/...",
	"paranode/assets/modelfile/internal/...", "paranode/assets/vrml/...",
	"paranode/assets/action", "paranode/assets/internal/spatial", "paranode/assets/internal/surface",
}

// The functions that never round, or only once as IEEE 754 says.
var (
	exactMath = strings.Fields(`Abs Ceil Copysign Dim FMA Float32bits Float32frombits Float64bits Float64frombits Floor
		Frexp Ilogb Inf IsInf IsNaN Ldexp Logb Max Min Mod Modf NaN Nextafter Nextafter32 Pow10 Remainder Round
		RoundToEven Signbit Sqrt Trunc`)
	exactMathgl = strings.Fields("X Y Z W Elem Vec2 Vec3 Vec4 At Set Add Sub Ident4 QuatIdent Translate3D Scale3D")
)

func variesByProcessor(fn *types.Func) bool {
	if fn.Pkg() == nil {
		return false
	}
	switch path := fn.Pkg().Path(); {
	case path == "math":
		return !slices.Contains(exactMath, fn.Name())
	case strings.HasPrefix(path, "math/rand"):
		return fn.Name() == "NormFloat64" || fn.Name() == "ExpFloat64" || fn.Name() == "NewZipf"
	case strings.HasPrefix(path, "github.com/go-gl/mathgl"):
		return !slices.Contains(exactMathgl, fn.Name())
	default:
		return path == "math/cmplx"
	}
}

// fusion matches the compiler's report, whose first position is the outermost
// if the sum was inlined.
var fusion = regexp.MustCompile(`(?m)^fmahash triggered (.+?\.go:\d+):\d+(?:.*; (.+\.go:\d+):\d+)?`)

// inexact says, for each file:line of the packages, why its results may differ
// between processors.
func inexact(t *testing.T, patterns ...string) map[string]string {
	t.Helper()
	faults := map[string]string{}
	// The fmahash flag makes the compiler name each FMADD, FMSUB, FNMADD and
	// FNMSUB that it chooses, and none that math.FMA asks for.
	report := buildFor(t, "arm64", append(quickly("-gcflags=-d=fmahash=vy"), patterns...)...)
	for _, match := range fusion.FindAllStringSubmatch(report, -1) {
		what := "a product is fused with a sum"
		if match[2] != "" {
			what += " inlined from " + match[2]
		}
		faults[match[1]] = what + ": wrap the product in float64()"
	}
	loaded, err := packages.Load(&packages.Config{Context: t.Context(), Mode: packages.LoadSyntax}, patterns...)
	if err != nil || len(loaded) < len(patterns) || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("cannot load %v: %v", patterns, err)
	}
	for _, pkg := range loaded {
		for name, object := range pkg.TypesInfo.Uses {
			if fn, ok := object.(*types.Func); ok && variesByProcessor(fn) {
				at := pkg.Fset.Position(name.Pos())
				faults[fmt.Sprintf("%s:%d", at.Filename, at.Line)] = fn.FullName() + " differs between processors"
			}
		}
	}
	return faults
}

// quickly does not optimise the modules that do no arithmetic for worlds, on which most
// of a build's time would go.
func quickly(args ...string) []string {
	return append([]string{"-ldflags=-s -w", "-gcflags=all=-dwarf=false", "-gcflags=github.com/...=-N -l -dwarf=false",
		"-gcflags=github.com/go-gl/...=", "-gcflags=github.com/yuin/...="}, args...)
}

func buildFor(t *testing.T, arch string, args ...string) (output string) {
	t.Helper()
	build := exec.CommandContext(t.Context(), "go", append([]string{"build"}, args...)...)
	build.Env = append(os.Environ(), "GOOS=linux", "GOARCH="+arch, "CGO_ENABLED=0", "GOGC=400") // which speeds the compiler
	out, err := build.CombinedOutput()
	if err != nil {
		t.Fatalf("cannot build for %s: %v\n%s", arch, err, out)
	}
	return string(out)
}

func TestExactPackagesDoNoArithmeticThatVaries(t *testing.T) {
	faults := inexact(t, exactPackages...)
	for _, line := range slices.Sorted(maps.Keys(faults)) {
		t.Errorf("%s: %s", line, faults[line])
	}
}

func TestExactCheckCanFail(t *testing.T) {
	source, err := os.ReadFile("testdata/inexact/inexact.go")
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]bool{}
	for line := range inexact(t, "./testdata/inexact") {
		found[filepath.Base(line)] = true
	}
	for i, line := range strings.Split(string(source), "\n") {
		if got := found[fmt.Sprint("inexact.go:", i+1)]; got != strings.HasSuffix(line, "// inexact") {
			t.Errorf("found is %v for line %d: %s", got, i+1, line)
		}
	}
}

// emulators give the other architecture, and what runs its programs. Even without
// cgo, Ebitengine links the binary to the C library.
var emulators = map[string]struct{ arch, qemu, libc string }{
	"amd64": {"arm64", "qemu-aarch64", "/usr/aarch64-linux-gnu"},
	"arm64": {"amd64", "qemu-x86_64", "/usr/x86_64-linux-gnu"},
}

// runWorld gives what a command prints when it runs a folder.
func runWorld(t *testing.T, folder string, program ...string) []byte {
	t.Helper()
	run := exec.CommandContext(t.Context(), program[0], append(program[1:], "run", folder, "--seed", "1", "--home", t.TempDir())...)
	var log bytes.Buffer
	run.Stderr = &log
	out, err := run.Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("%s printed %d bytes: %v\n%s", run, len(out), err, &log)
	}
	return out
}

func TestExactWorldsPrintTheSameOnOtherProcessors(t *testing.T) {
	other := emulators[runtime.GOARCH]
	_, noQemu := exec.LookPath(other.qemu)
	if _, noLibc := os.Stat(other.libc + "/lib/libc.so.6"); noQemu != nil || noLibc != nil {
		t.Skipf("cannot emulate the other architecture: install qemu-user and libc6-%s-cross", other.arch)
	}
	native, foreign := filepath.Join(t.TempDir(), "paranode"), filepath.Join(t.TempDir(), "paranode")
	buildFor(t, runtime.GOARCH, "-ldflags=-s -w", "-o", native, command)
	buildFor(t, other.arch, quickly("-o", foreign, command)...)
	folders, _ := filepath.Glob("testdata/exact/*")
	if len(folders) == 0 {
		t.Fatal("there are no worlds")
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			want := runWorld(t, folder, native)
			for processor, program := range map[string][]string{
				other.arch:                 {other.qemu, "-L", other.libc, foreign},
				"no optional instructions": {"env", "GODEBUG=cpu.all=off", native},
			} {
				if changes := diff.Diff("native", want, processor, runWorld(t, folder, program...)); changes != nil {
					t.Errorf("%s", changes)
				}
			}
		})
	}
}
