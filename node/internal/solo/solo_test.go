package solo

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"

	"paranode/assets"
	"paranode/node/internal/gallery"
	"paranode/npl"
)

// slowFiles has every model, and holds each back until it is told to send one.
type slowFiles struct {
	asked chan string
	sent  chan struct{}
}

func (slowFiles) Find(_ context.Context, path string) (string, error) { return path, nil }

func (f slowFiles) ReadFile(ctx context.Context, path string, _ int64) ([]byte, error) {
	f.asked <- path
	select {
	case <-f.sent:
	case <-ctx.Done():
	}
	return []byte("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), nil
}

// street has a model every 5 m, and asks for the farthest first.
const street = `
for i = 12, 1, -1 do
  local house = ParaScene.CreateMeshPhysicsObject("", ("%02d.obj"):format(i), 1, 1, 1, false, "")
  house:SetPosition(5 * i, 0, 3)
  ParaScene.Attach(house)
end
ParaScene.GetPlayer():MoveTo(-2, 0, 0)
NPL.after(1, function() print(("%.1f"):format(ParaScene.GetPlayer():GetPosition())) end)`

func TestThePlayerMovesAtOnceAndModelsComeNearestFirst(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.npl"), []byte(street), 0o644); err != nil {
		t.Fatal(err)
	}
	folder, err := assets.OpenFolder(dir)
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		const houses = 12
		files := slowFiles{make(chan string, houses), make(chan struct{})}
		models := gallery.New(gallery.Config{Files: files, Background: true})
		defer models.Close()
		ns, err := npl.OpenNamespace(t.Context(), "", folder)
		if err != nil {
			t.Fatal(err)
		}
		var reached string
		_, err = Run(t.Context(), Config{
			Namespace: ns, Gallery: models, Main: "main.npl", Ticks: 50,
			Print: func(line string) { reached = line }, Fault: func(f *npl.Fault) { t.Error(f) },
		})
		if err != nil || reached != "-2.0" || models.Pending() != houses {
			t.Fatalf("the player reached %q with %d pending: %v", reached, models.Pending(), err)
		}
		// Those that found a free turn did not wait to be told how far they are.
		synctest.Wait()
		var order []string
		for len(files.asked) > 0 {
			<-files.asked
		}
		for models.Pending() > 0 {
			files.sent <- struct{}{}
			if synctest.Wait(); len(files.asked) > 0 {
				order = append(order, <-files.asked)
			}
		}
		if len(order) < houses/2 || !slices.IsSorted(order) {
			t.Errorf("they were fetched in the order %v", order)
		}
	})
}
