package gateway

import (
	"context"
	"sync"
	"time"

	"paranode/node/internal/dis"
	"paranode/node/internal/dis/pdu"
)

// Seat is a gateway's place at a group.
type Seat struct {
	Line *dis.Line
	// Holds reports whether the gateway is still welcome as it was.
	Holds func() bool
	Leave func()
}

// Serve is the host's end. It closes the stream, and returns when ctx ends, the gateway
// goes or its seat does.
func Serve(ctx context.Context, s Stream, admit func(Hello) (Seat, error)) {
	var reading sync.WaitGroup
	defer reading.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	context.AfterFunc(ctx, func() { _ = s.Close() })
	w := newWire(s)
	hello, err := readJSON[Hello](w)
	if err != nil {
		return
	}
	var seat Seat
	if err = hello.Settings.Check(); err == nil {
		seat, err = admit(hello)
	}
	if err != nil {
		_ = writeJSON(w, welcome{Refusal: err.Error()})
		return
	}
	defer seat.Leave()
	err = writeJSON(w, welcome{Brings: seat.Line.In != nil})
	reading.Go(func() {
		defer stop()
		deliver(ctx, w, seat.Line.In)
	})
	beat := time.NewTicker(pulse)
	defer beat.Stop()
	for err == nil {
		select {
		case out, open := <-seat.Line.Out:
			if !open {
				return
			}
			err = w.write(out...)
		case <-beat.C:
			if !seat.Holds() {
				return
			}
			err = w.write(nil)
		case <-ctx.Done():
			return
		}
	}
}

// deliver ends at what a gateway of ours would not have sent.
func deliver(ctx context.Context, w wire, in chan<- *pdu.PDU) {
	// Signs of life cost a read each, so they are bounded too.
	const maxIdle = 16
	idle, since := 0, time.Now()
	for {
		frame, err := w.read()
		if err != nil {
			return
		}
		if len(frame) == 0 {
			if idle++; time.Since(since) >= pulse {
				idle, since = 0, time.Now()
			} else if idle > maxIdle {
				return
			}
			continue
		}
		p, err := pdu.Decode(frame)
		if err != nil || in == nil {
			return
		}
		select {
		case in <- p:
		case <-ctx.Done():
			return
		}
	}
}
