//go:build linux

package main

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/cmplx"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

const (
	toneHertz, toneRate = 500, 8000
	silenceNote         = "No sound device works"
)

// soundingWorld plays a tone on the player's right.
func soundingWorld(t *testing.T) string {
	var samples [toneRate]int16
	for i := range samples {
		samples[i] = int16(8000 * math.Sin(2*math.Pi*toneHertz*float64(i)/toneRate))
	}
	var wav bytes.Buffer
	for _, field := range []any{
		[]byte("RIFF"), int32(36 + 2*len(samples)), []byte("WAVEfmt "), int32(16),
		[]int16{1, 1}, []int32{toneRate, 2 * toneRate}, []int16{2, 16}, []byte("data"), int32(2 * len(samples)), samples[:],
	} {
		_ = binary.Write(&wav, binary.LittleEndian, field) // a buffer takes everything
	}
	dir := testWorld(t, "tone")
	if err := os.WriteFile(filepath.Join(dir, "tone.wav"), wav.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	return dir
}

// playsOnInSilence checks that the window says so, once, and goes on working.
func playsOnInSilence(x *xvfb, player *xClient) {
	x.t.Helper()
	player.awaitLine(silenceNote)
	box := x.awaitColor("the box", red, 1)
	x.do("mousemove", box.centre.X, box.centre.Y, "key", "Escape")
	if player.awaitExit(0); len(player.seen) != 1 {
		x.t.Errorf("it wrote %q", player.seen)
	}
}

func TestWithNoSoundDeviceTheWorldIsSilent(t *testing.T) {
	x := startXvfb(t)
	playsOnInSilence(x, x.play(x.publish(soundingWorld(t))))
}

func TestAMutedWindowOpensNoDeviceUntilItIsUnmuted(t *testing.T) {
	x := startXvfb(t)
	player := x.play(x.publish(soundingWorld(t)), "--mute", "--fullscreen")
	box := x.awaitColor("the box", red, 1)
	x.do("mousemove", box.centre.X, box.centre.Y, "key", "F12")
	path := player.awaitLine("Saved a picture as ")
	if checkPictureSize(t, path, screenWidth, screenHeight); player.count(silenceNote) > 0 {
		t.Errorf("it wrote %q", player.seen)
	}
	x.do("key", "F2")
	player.awaitLine(silenceNote)
}

func TestSoundReachesADeviceUntilThatFails(t *testing.T) {
	for _, tool := range []string{"pulseaudio", "parec"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("this test listens to a sound server of its own: install %s to run it", tool)
		}
	}
	x := startXvfb(t)
	server := x.start("pulseaudio", "-n", "--use-pid-file=no", "--exit-idle-time=-1", "--log-level=error",
		"-L", "module-null-sink norewinds=1", "-L", "module-native-protocol-unix auth-anonymous=1 socket="+x.soundSocket())
	if !x.eventually(func() bool { _, err := os.Stat(x.soundSocket()); return err == nil }) {
		t.Fatal("the sound server did not start")
	}
	// Each token is a tenth of a second: the tone's rate is plenty.
	const frames = toneRate / 10
	ear := x.start("parec", "--device=@DEFAULT_MONITOR@", "--format=s16le", "--channels=2", "--rate=8000", "--latency-msec=20")
	defer func() { _ = ear.cmd.Process.Kill() }() // it may be stuck writing, deaf to a gentler signal
	ear.lines.Split(func(data []byte, _ bool) (int, []byte, error) {
		if len(data) < 4*frames {
			return 0, nil, nil
		}
		return 4 * frames, data[:4*frames], nil
	})
	// tone gives the amplitude of the tone in each ear.
	tone := func(pcm string) (amplitudes [2]float64) {
		var sums [2]complex128
		for i := range 2 * frames {
			sample := float64(int16(binary.LittleEndian.Uint16([]byte(pcm[2*i : 2*i+2]))))
			sums[i%2] += cmplx.Rect(2*sample/frames, 2*math.Pi*toneHertz*float64(i/2)/toneRate)
		}
		return [2]float64{cmplx.Abs(sums[0]), cmplx.Abs(sums[1])}
	}

	player := x.play(x.publish(soundingWorld(t)))
	onTheRight := func(pcm string) bool { heard := tone(pcm); return heard[1] > 7000 && heard[0] < heard[1]/2 }
	ear.await("the tone, on the right", onTheRight)
	box := x.awaitColor("the box", red, 1)
	x.do("mousemove", box.centre.X, box.centre.Y, "key", "F2")
	quiet := 0
	ear.await("half a second of silence", func(pcm string) bool {
		if quiet++; tone(pcm) != [2]float64{} {
			quiet = 0
		}
		return quiet == 5
	})
	x.do("key", "F2")
	ear.await("the tone again", onTheRight)

	_ = server.cmd.Process.Signal(syscall.SIGKILL)
	playsOnInSilence(x, player)
}
