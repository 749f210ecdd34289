package assets

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestASweepKeepsEveryBlockOfAReleaseAndMissingNamesWhatIsLost(t *testing.T) {
	n, files := newMesh().node(t), world()
	long := "many/" + strings.Repeat("n", 240)
	for i := range 1000 { // so that the folder is sharded
		files[fmt.Sprint(long, i)] = fmt.Sprint("content ", i, ";")
	}
	root := n.publish(files.write(t))
	other := n.publish(tree{"other": "other"}.write(t))
	n.damage("content 77;")
	n.damage(files["models/Big.glb"][2<<20:][:32])
	if health, err := n.store.Verify(t.Context()); err != nil || health.Damaged != 2 {
		t.Fatalf("got %+v, %v", health, err)
	}

	sweep, err := n.store.Sweep()
	check(t, err)
	defer sweep.End()
	sweep.Keep(root)
	if check(t, sweep.Finish(t.Context(), true)); n.store.Bytes() != sweep.Kept() {
		t.Errorf("%d bytes are left, and %d were to be kept", n.store.Bytes(), sweep.Kept())
	}
	if got, err := n.store.Missing(t.Context(), root); err != nil || !slices.Equal(got, []string{long + "77", "models/Big.glb", "models/copy.glb"}) {
		t.Errorf("the release that was kept lacks %q, %v", got, err)
	}
	if got, err := n.store.Missing(t.Context(), other); err != nil || !slices.Equal(got, []string{"."}) {
		t.Errorf("the other lacks %q, %v", got, err)
	}
}
