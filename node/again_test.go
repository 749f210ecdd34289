package node_test

import (
	"testing"
	"time"

	"paranode/assets"
	"paranode/node"
)

func TestPublishingAgainReadsOnlyWhatChangedEvenAfterARestart(t *testing.T) {
	m, dir := newMesh(t), bulky(t, "w")
	author := m.add()
	var read int64
	publish := func() string {
		read = 0
		return must(author.Publish(t.Context(), dir, node.PublishOptions{Progress: func(p assets.Progress) { read = p.Total }})).Link
	}
	// Files that have only just been saved are not trusted yet.
	eventually(t, func() bool { publish(); return read == 0 }, func() any { return read })
	author.stop()
	author = m.addAt(author.home)
	author.damage("print('w')")
	write(t, dir, "-- note.txt --\nnew")
	link := publish()
	if want := int64(len("print('w')\n" + "new\n")); read != want {
		t.Errorf("it read %d bytes, want the %d of the note and the damaged script", read, want)
	}
	m.add().expectNote(link, "new")
}

func TestAPeerThatHasLeftHardlyHoldsUpAGetAPinOrAPublication(t *testing.T) {
	simulated(t, func(t *testing.T, m *mesh) {
		author, getter, keeper, gone, dir := m.add(), m.add(), m.add(), m.add(), bulky(t, "w")
		link := author.publish(dir).Link
		time.Sleep(time.Minute)
		must(0, m.Kill(gone.Node))
		within := func(limit time.Duration, what string, work func()) {
			began := time.Now()
			if work(); time.Since(began) > limit {
				t.Errorf("%s took %v", what, time.Since(began))
			}
		}
		within(time.Second, "the get", func() { must(getter.Get(t.Context(), link, t.TempDir(), nil)) })
		within(2*time.Second, "the pin", func() { must(keeper.Pin(t.Context(), link, nil)) })
		within(3*time.Second, "publishing", func() { author.publish(dir) })
	})
}
