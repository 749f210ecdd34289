package assets

import (
	"context"
	"slices"
	"testing"
	"time"
)

func TestADownloadIsListedWhileItWaitsForTheNetwork(t *testing.T) {
	const size = 100_000
	m := newMesh()
	publisher, player := m.node(t), m.node(t)
	root := publisher.publish(tree{"a": noise(1, size)}.write(t))
	release := player.open(root)
	publisher.stop()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		var got []Transfer
		for ; len(got) == 0 && ctx.Err() == nil; got = player.Transfers() {
			time.Sleep(time.Millisecond)
		}
		if want := []Transfer{{Release: root, Path: "a", Files: 1, Progress: Progress{Total: size}}}; !slices.Equal(got, want) {
			t.Errorf("listed %+v, want %+v", got, want)
		}
	}()
	_, err := release.ReadFile(ctx, "a", size)
	mustBe(t, err, context.Canceled)
	if got := player.Transfers(); len(got) > 0 {
		t.Errorf("%+v is listed after its end", got)
	}
}
