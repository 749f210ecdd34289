package modelfile

import (
	"slices"
	"testing"

	"paranode/assets/model"
)

func TestMisfitsNameEachBudgetThatIsExceeded(t *testing.T) {
	if got := Misfits(model.Placeholder(), WorldFileBytes); got != nil {
		t.Errorf("got %q", got)
	}
	heavy := &model.Model{Warnings: slices.Repeat([]string{string(make([]byte, 1<<20))}, 129)}
	if got, want := Misfits(heavy, 64<<20+1), []string{
		"no world can show it: its files take 64.1 MiB and the limit is 64: simplify or split it",
		"no world can show it: its meshes and rig take 129.1 MiB and the limit is 128: simplify or split it",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
