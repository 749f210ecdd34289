package recording

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

// busy has walkers, and things that come, change and go.
func busy(t testing.TB, ticks int) (all []*world.Snapshot) {
	h := newHike(t, 40)
	var boxes []*world.Object
	for tick := range ticks {
		if p := h.player.Position(); tick%20 == 0 {
			boxes = append(boxes, h.add(world.Scenery, "box", p[0]+h.spread()/8, p[2]+h.spread()/8))
			boxes[h.random.IntN(len(boxes))].SetColor([3]float32{1, h.random.Float32(), 0})
		} else if tick%50 == 1 {
			h.Delete(boxes[0])
			boxes = boxes[1:]
		}
		all = append(all, h.step())
	}
	return all
}

func TestAReplayShowsWhatTheGameDidHoweverItIsReached(t *testing.T) {
	live := busy(t, 600)
	file := record(t, live...)
	played, sought, pictures := open(t, file), open(t, file), map[int][]byte{}
	if played.KeyFrames() < 3 {
		t.Fatalf("only %d key frames to seek by", played.KeyFrames())
	}
	for tick, was := range live {
		now, places := at(t, played, tick), map[world.ID]mgl64.Vec3{}
		for v := range now.Objects() {
			places[v.ID] = v.Position
		}
		for v := range was.Objects() {
			if place, there := places[v.ID]; !there || place.Sub(v.Position).Len() > 1.0/placeSteps {
				t.Fatalf("at tick %d object %d is at %v, and was at %v", tick, v.ID, place, v.Position)
			}
			delete(places, v.ID)
		}
		if len(places) > 0 || now.Tick != was.Tick {
			t.Fatalf("tick %d is replayed as %d, with %d objects too many", was.Tick, now.Tick, len(places))
		}
		if tick%97 == 0 {
			pictures[tick] = picture(now)
			if share := unlike(pictures[tick], picture(was)); share > 0.005 {
				t.Errorf("at tick %d, %.1f%% of the picture is not the game's", tick, 100*share)
			}
		}
	}
	if unlike(pictures[0], pictures[97]) < 0.02 {
		t.Error("the pictures do not show the walk")
	}
	for _, tick := range []int{485, 0, 582, 97, 194, 388, 291} {
		if !bytes.Equal(picture(at(t, sought, tick)), pictures[tick]) {
			t.Errorf("seeking to tick %d gives another picture than playing to it", tick)
		}
	}
}

func unlike(a, b []byte) (share float64) {
	for i := range a {
		if off := int(a[i]) - int(b[i]); max(off, -off) > 8 {
			share += 1 / float64(len(a))
		}
	}
	return share
}

func TestWalkingIsTenTimesSmallerThanItsSamples(t *testing.T) {
	const ticks = 300 * world.TickRate
	r := open(t, record(t, newHike(t, 0).steps(ticks)...))
	if size := r.Bytes - r.AssetBytes; 10*size > rawSample*ticks {
		t.Errorf("%d bytes, against %d", size, rawSample*ticks)
	}
}

func TestWhatStandsStillAndWhatComesAgainIsWrittenOnce(t *testing.T) {
	h := newHike(t, 0)
	for range 5000 {
		h.add(world.Scenery, "cone", h.spread(), h.spread())
	}
	live := h.steps(400)
	if first, all := open(t, record(t, live[0])), open(t, record(t, live...)); all.Bytes-all.AssetBytes > (first.Bytes-first.AssetBytes)*11/10 {
		t.Errorf("one tick takes %+v, and 400 take %+v", first.Index, all.Index)
	}
	if once, twice := open(t, record(t, moved(t, 0))), open(t, record(t, moved(t, 0), moved(t, 1))); once.AssetBytes != twice.AssetBytes {
		t.Errorf("equal assets took %d bytes, and then %d", once.AssetBytes, twice.AssetBytes)
	}
}

func TestScenesThatSwapGapsRestartsAndObjectsWithoutIDs(t *testing.T) {
	scene := func(serial, tick uint64, marks int, beside ...world.Neighbor) *world.Snapshot {
		cluster := &world.Cluster{}
		for i := range marks {
			cluster.Objects = append(cluster.Objects, world.Visible{Rotation: mgl64.QuatIdent(), Position: mgl64.Vec3{float64(serial), float64(i)}})
		}
		return &world.Snapshot{Scene: serial, Tick: tick, Clusters: []*world.Cluster{cluster}, Neighbors: beside}
	}
	live := map[int]*world.Snapshot{
		0: scene(1, 50, 3, world.Neighbor{Snapshot: scene(2, 49, 1)}), 1: scene(2, 51, 2, world.Neighbor{Snapshot: scene(1, 51, 1)}),
		101: scene(3, 151, 2), 102: scene(3, 0, 1),
	}
	r := open(t, record(t, live[0], live[1], live[101], live[102]))
	for _, tick := range []int{0, 1, 101, 102, 1} {
		compare(t, live[tick], at(t, r, tick))
	}
	if m, _ := r.At(60.5); m.From != m.To || m.From.Scene != 2 || m.From.Tick != 110 {
		t.Errorf("in a gap, time should pass in the last scene: %+v", m.From)
	}
}

// disk is full after some bytes.
type disk struct {
	bytes.Buffer
	room int
}

func (d *disk) Write(p []byte) (int, error) {
	if n, _ := d.Buffer.Write(p[:min(len(p), d.room-d.Len())]); n < len(p) {
		return n, io.ErrShortWrite
	}
	return len(p), nil
}

func TestARecordingThatIsCutOffOpensUpToItsLastWholePart(t *testing.T) {
	live := newHike(t, 2).steps(400)
	file := record(t, live...)
	for _, lost := range []int{1, 30, 1500, 3000} {
		full := &disk{room: len(file) - lost}
		w := NewWriter(full)
		for _, s := range live {
			_ = w.Write(s, Visit{Title: "test"}) // Close tells
		}
		if err := w.Close(); !errors.Is(err, io.ErrShortWrite) {
			t.Fatalf("a full disk gave %v", err)
		}
		r := open(t, full.Bytes())
		if last := at(t, r, 1000); r.Whole || r.Ticks < 80 || last.Camera.Eye.Sub(live[r.Ticks].Camera.Eye).Len() > 0.001 {
			t.Errorf("without its last %d bytes: %+v", lost, r.Index)
		}
	}
}

func TestDamageCostsOnlyItsOwnStretch(t *testing.T) {
	file := record(t, busy(t, 400)...)
	second := open(t, file).keys[1]
	file[second.offset+headerSize+9] ^= 1
	r := open(t, file)
	if _, err := r.At(float64(second.first)); err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("a flipped bit gave %v", err)
	}
	at(t, r, 399)
	at(t, r, 0)
}

func TestOtherFilesAreRefusedByName(t *testing.T) {
	for file, want := range map[string]string{
		"": "not a recording", "GIF89a": "not a recording", Magic + "2\n": `version "2"`, Magic + "1\r\n": "line ends", firstLine: "before its first picture",
	} {
		if _, err := NewReader(strings.NewReader(file), int64(len(file))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", file, err)
		}
	}
}

func TestARecorderFollowsAGameAndReplacesNoFile(t *testing.T) {
	path, live := filepath.Join(t.TempDir(), "game"), newHike(t, 0).steps(20)
	synctest.Test(t, func(t *testing.T) {
		r, err := Create(path, func(err error) { t.Error(err) })
		check(t, err)
		var latest atomic.Pointer[world.Snapshot]
		r.Hear(Line{Text: "hello"})
		r.Follow(latest.Load, func() Visit { return Visit{} })
		for _, s := range live {
			time.Sleep(world.Tick)
			synctest.Wait()
			latest.Store(s)
		}
		r.Close()
	})
	if _, err := Create(path, nil); err == nil {
		t.Error("a recording was replaced")
	}
	file, err := os.ReadFile(path)
	check(t, err)
	r := open(t, file)
	if m, _ := r.At(7.5); !r.Whole || r.Ticks != 19 || m.From.Tick != live[7].Tick || m.To.Tick != live[8].Tick || len(m.Talk) != 1 {
		t.Errorf("%+v has %+v", r.Index, m)
	}
}
