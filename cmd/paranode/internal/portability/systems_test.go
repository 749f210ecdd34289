package portability

import (
	"os"
	"testing"

	"golang.org/x/tools/go/packages"
)

// TestTheCodeFitsOtherSystems checks types from source, since compiling every
// dependency twice more would take minutes.
func TestTheCodeFitsOtherSystems(t *testing.T) {
	for system, arch := range map[string]string{"windows": "amd64", "darwin": "arm64"} {
		loaded, err := packages.Load(&packages.Config{
			Context: t.Context(), Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedTypes | packages.NeedSyntax,
			Env: append(os.Environ(), "GOOS="+system, "GOARCH="+arch, "CGO_ENABLED=0"),
		}, command)
		if err != nil || len(loaded) != 1 || packages.PrintErrors(loaded) > 0 {
			t.Errorf("it would not build for %s: %v", system, err)
		}
	}
}
