package examples

import (
	"bytes"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"paranode/node"
	"paranode/npl"
	"paranode/testnet"
)

// ticks is long enough for every example, and ends those that never rest.
const ticks = 20 * 40

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// run gives what a world prints under "paranode run".
func run(t *testing.T, path string) string {
	t.Helper()
	var printed, logged bytes.Buffer
	_, err := node.Run(t.Context(), path, node.RunOptions{
		Ticks: ticks, Log: slog.New(slog.NewTextHandler(&logged, nil)),
		Print: func(line string) { printed.WriteString(line + "\n") },
	})
	if err != nil || logged.Len() > 0 {
		t.Fatalf("%v\n%s", err, &logged)
	}
	return printed.String()
}

// play gives the first lines that a world prints on a node other than its host.
func play(t *testing.T, dir string, lines int) string {
	t.Helper()
	mesh := must(testnet.Start(t.Context(), 2))
	defer mesh.Close()
	host, player := mesh.Nodes()[0], mesh.Nodes()[1]
	published := must(host.Publish(t.Context(), dir, node.PublishOptions{}))
	printed := make(chan string, 1000)
	must(player.Play(t.Context(), published.Name, node.PlayOptions{Print: func(line string) { printed <- line }}))
	var transcript string
	for range lines {
		select {
		case line := <-printed:
			transcript += line + "\n"
		case <-time.After(30 * time.Second):
			t.Fatalf("the transcript stops after:\n%s", transcript)
		}
	}
	return transcript
}

func TestEachWorldPrintsTheSameOnOneNodeAndOnTwo(t *testing.T) {
	for _, dir := range append(must(filepath.Glob("patterns/*")), "movie", "guest", "plaza/world", "terrain", "maze", "crowd", "ui", "campfire", "vrml", "flag", "tank", "behavior") {
		name := filepath.Base(strings.TrimSuffix(dir, "/world"))
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			want := string(must(os.ReadFile(filepath.Join("testdata", name+".txt"))))
			if got := run(t, dir); got != want {
				t.Errorf("run printed:\n%swant:\n%s", got, want)
			}
			if got := play(t, dir, strings.Count(want, "\n")); got != want {
				t.Errorf("play printed:\n%swant:\n%s", got, want)
			}
		})
	}
}

func TestTheMoviePlaysTheSameInOneGroup(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("movie")); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, npl.ManifestFile), []byte(`main = "movie.npl"`), 0o644); err != nil {
		t.Fatal(err)
	}
	want := string(must(os.ReadFile("testdata/movie.txt")))
	if got := play(t, dir, strings.Count(want, "\n")); got != want {
		t.Errorf("printed:\n%swant:\n%s", got, want)
	}
}
