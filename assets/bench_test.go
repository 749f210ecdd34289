package assets

import (
	"fmt"
	"testing"
)

// eachShape runs a benchmark on a few folders, given their size.
func eachShape(b *testing.B, run func(b *testing.B, dir string)) {
	for _, shape := range []struct{ files, size int }{{10, 1 << 10}, {10_000, 1 << 10}, {4, 32 << 20}} {
		b.Run(fmt.Sprintf("%dx%dKiB", shape.files, shape.size>>10), func(b *testing.B) {
			files := tree{}
			for i := range shape.files {
				files[fmt.Sprintf("d/file%d", i)] = fmt.Sprintf("%8d", i) + noise(byte(i), shape.size-8)
			}
			b.SetBytes(int64(shape.files * shape.size))
			run(b, files.write(b))
		})
	}
}

func BenchmarkImport(b *testing.B) {
	eachShape(b, func(b *testing.B, dir string) {
		for b.Loop() {
			store := openStore(b, b.TempDir())
			_, err := store.Import(b.Context(), openFolder(b, dir), nil)
			check(b, err)
			check(b, store.Close())
		}
	})
}

// BenchmarkGet times a new node from its first dial to the files on disk.
func BenchmarkGet(b *testing.B) {
	eachShape(b, func(b *testing.B, dir string) {
		m := newMesh()
		root := m.node(b).publish(dir)
		for b.Loop() {
			b.StopTimer()
			n, out := m.node(b), b.TempDir()
			b.StartTimer()
			_, _, err := n.open(root).Extract(b.Context(), "", out, nil)
			check(b, err)
			b.StopTimer()
			n.stop()
			check(b, n.store.Close())
			b.StartTimer()
		}
	})
}

func BenchmarkFindAmong100000(b *testing.B) {
	root := &node{dir: &directory{}}
	for i := range 100_000 {
		root.dir.children = append(root.dir.children, &node{path: fmt.Sprintf("File%06d", i)})
	}
	for b.Loop() {
		_, err := findPath(b.Context(), root, "FILE054321")
		check(b, err)
	}
}

// BenchmarkHoldAgain compares the two ways to make sure of a release that is stored.
// Fill is what the unchanged part of a new release costs a follower.
func BenchmarkHoldAgain(b *testing.B) {
	eachShape(b, func(b *testing.B, dir string) {
		n := newMesh().node(b)
		root := n.publish(dir)
		b.Run("Fetch", func(b *testing.B) {
			for b.Loop() {
				check(b, n.open(root).Fetch(b.Context(), nil, nil))
			}
		})
		b.Run("Fill", func(b *testing.B) {
			for b.Loop() {
				check(b, n.open(root).Fill(b.Context(), nil, nil))
			}
		})
	})
}
