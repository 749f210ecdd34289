package assets

import "testing"

func TestARangeFetchesOnlyItsBlocks(t *testing.T) {
	const block = 1 << 20
	content, m := noise(9, 6*block+5), newMesh()
	dir, reader := tree{"long": content}.write(t), m.node(t)
	release := reader.open(m.node(t).publish(dir))
	for _, c := range []struct{ offset, length, blocks int64 }{
		{3*block + 7, 100, 1}, {4*block - 1, 2, 2}, {3 * block, block, 2}, {6 * block, 99, 2}, {7 * block, 1, 2}, {0, 0, 2},
	} {
		want := content[min(c.offset, int64(len(content))):min(c.offset+c.length, int64(len(content)))]
		got, size, err := release.ReadRange(t.Context(), "Long", c.offset, c.length)
		if held := reader.store.Bytes() / block; err != nil || string(got) != want || size != int64(len(content)) || held != c.blocks {
			t.Errorf("%+v: got %d bytes of %d, holding %d blocks: %v", c, len(got), size, held, err)
		}
		if got, _, err := openFolder(t, dir).ReadRange(t.Context(), "long", c.offset, c.length); err != nil || string(got) != want {
			t.Errorf("%+v: got %d bytes of the folder's: %v", c, len(got), err)
		}
	}
}

func TestARangeBeforeTheStartIsRefused(t *testing.T) {
	dir, n := tree{"a": "content"}.write(t), newMesh().node(t)
	ofRelease, _, releaseErr := n.open(n.publish(dir)).ReadRange(t.Context(), "a", -2, 4)
	ofFolder, _, folderErr := openFolder(t, dir).ReadRange(t.Context(), "a", -2, 4)
	if releaseErr == nil || folderErr == nil || releaseErr.Error() != folderErr.Error() {
		t.Errorf("a release gives %q and %v, and a folder %q and %v", ofRelease, releaseErr, ofFolder, folderErr)
	}
}
