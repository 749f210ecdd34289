package node_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"paranode/node"
)

// BenchmarkSaveToVisible is from the write of a script, through the watcher, until a
// player on another node has a snapshot that shows it.
func BenchmarkSaveToVisible(b *testing.B) {
	b.Run("small", func(b *testing.B) { benchmarkSaves(b, 0, 0) })
	b.Run("3000_files_100MB", func(b *testing.B) { benchmarkSaves(b, 1000, 2000) })
}

func signboard(text string) string {
	return fmt.Sprintf(`local sign = ParaScene.CreateMeshPhysicsObject("sign", "builtin:box", 1, 1, 1, false, "")
sign:SetHeadOnText(%q)
ParaScene.Attach(sign)
`, text)
}

func shows(session *node.Session, text string) bool {
	if snapshot := session.Snapshot(); snapshot != nil {
		for object := range snapshot.Objects() {
			if object.Text == text {
				return true
			}
		}
	}
	return false
}

func benchmarkSaves(b *testing.B, scripts, pictures int) {
	m, dir := newMesh(b), folder(b, counterWorld)
	for i := range scripts {
		write(b, dir, fmt.Sprintf("-- lib/%d/%d.npl --\nNPL.this(function() NPL.reply({%d}) end)", i%20, i, i))
	}
	noise, data := rand.NewChaCha8([32]byte{}), make([]byte, 50_000)
	for i := range pictures {
		_, _ = noise.Read(data) // which cannot fail
		path := filepath.Join(dir, "lib", fmt.Sprint(i%20), fmt.Sprint(i, ".bin"))
		if err := os.WriteFile(path, data, 0o644); err != nil {
			b.Fatal(err)
		}
	}
	write(b, dir, signboard("first"))
	w, player := m.add().develop(dir, false), m.add()
	name := <-w.name
	session, _ := player.play(name)
	player.await(name, func(ns node.NamespaceStatus) bool { return ns.Held })
	var times []time.Duration
	for b.Loop() {
		text, began := fmt.Sprint(len(times)), time.Now()
		write(b, dir, signboard(text))
		for poll := time.Tick(time.Millisecond); !shows(session, text); <-poll {
			if time.Since(began) > patience {
				b.Fatal(w.reports.all(), player.log.all())
			}
		}
		times = append(times, time.Since(began))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1e3, "median-ms")
	b.ReportMetric(times[len(times)-1].Seconds()*1e3, "worst-ms")
}
