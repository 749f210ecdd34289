package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"testing"
	"time"

	"go.uber.org/goleak"

	"paranode/node/internal/dis"
	"paranode/node/internal/dis/pdu"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var settings = dis.Settings{Version: 7, Exercise: 1, Site: 9, Application: 9, Heartbeat: time.Second, Timeout: time.Second}

func stateOf(site, number uint16) []byte {
	return (&pdu.PDU{Header: pdu.Header{Version: 7, Exercise: 1}, State: &pdu.EntityState{ID: pdu.ID{Site: site, Application: 9, Number: number}}}).Encode()
}

func TestAHostCanSendNothingButItsWorldsOwnPDUs(t *testing.T) {
	exercise, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer exercise.Close()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	frames, ended := [][]byte{[]byte("any bytes it likes"), stateOf(1, 1), stateOf(9, 2)}, make(chan error)
	dial := func(ctx context.Context) (Stream, string, string, error) {
		if err := ctx.Err(); err != nil {
			return nil, "", "", err
		}
		near, far := net.Pipe()
		frame := frames[0]
		frames = append(frames[1:], nil)
		go func() {
			host := newWire(far)
			_, _ = readJSON[Hello](host)
			_ = writeJSON(host, welcome{})
			_ = host.write(frame)
			_, _ = io.Copy(io.Discard, far)
		}()
		return near, "world", "group", nil
	}
	go func() {
		ended <- Run(ctx, Config{Send: exercise.LocalAddr().String(), Local: true, Settings: settings, Dial: dial, Patience: time.Minute, Report: func(Status) {}})
	}()
	datagram := make([]byte, pdu.MaxBytes)
	_ = exercise.SetReadDeadline(time.Now().Add(time.Minute))
	n, _ := exercise.Read(datagram)
	if p, err := pdu.Decode(datagram[:n]); err != nil || p.State.ID.Number != 2 {
		t.Errorf("the first datagram is %x", datagram[:n])
	}
	if stop(); <-ended != nil {
		t.Error("it did not end well")
	}
}

// canned is a gateway that says all that it has and goes.
type canned struct{ io.Reader }

func (canned) Write(p []byte) (int, error)      { return len(p), nil }
func (canned) Close() error                     { return nil }
func (canned) SetReadDeadline(time.Time) error  { return nil }
func (canned) SetWriteDeadline(time.Time) error { return nil }

func FuzzServe(f *testing.F) {
	hello, _ := json.Marshal(Hello{Settings: settings, Brings: true})
	near, far := net.Pipe()
	go func() { _, _ = newWire(near).write(hello, nil, stateOf(1, 1)), near.Close() }()
	seed, _ := io.ReadAll(far)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, said []byte) {
		var line *dis.Line
		left := false
		Serve(t.Context(), canned{bytes.NewReader(said[:min(len(said), 1<<16)])}, func(h Hello) (Seat, error) {
			line = dis.NewLine(h.Settings, h.Brings)
			return Seat{line, func() bool { return true }, func() { left = true }}, nil
		})
		if left != (line != nil) || bytes.Equal(said, seed) && len(line.In) != 1 {
			t.Errorf("left: %v, line: %+v", left, line)
		}
	})
}
