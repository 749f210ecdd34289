package gateway

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/time/rate"

	"paranode/node/internal/dis"
	"paranode/node/internal/dis/pdu"
	"paranode/node/internal/pause"
	"paranode/node/internal/phrase"
)

const (
	// maxWaiting PDUs are under a second of what a group takes.
	maxWaiting = 8192
	// maxBatch PDUs go to the host in one write.
	maxBatch = 256
	// At most sendRate PDUs go out in a second, after sendBurst at once: what a group sends at most.
	sendRate, sendBurst = 16_000, 512
	// A host that has gone is tried again every retry.
	retry = 500 * time.Millisecond
	// Counts that have changed are reported every reportInterval.
	reportInterval = 250 * time.Millisecond
)

// Config describes a gateway.
type Config struct {
	// Listen and Send are UDP addresses, of which one may be empty. Local holds them to loopback.
	Listen, Send string
	Local        bool
	Settings     dis.Settings
	// Dial opens a stream to the node that hosts the group now.
	Dial func(context.Context) (s Stream, world, group string, err error)
	// Patience is how long the first host may take to answer. Later ones are waited for.
	Patience time.Duration
	// Report is called one at a time: once the gateway is in, at changes, and at the end.
	Report func(Status)
}

// Status is how a gateway is doing.
type Status struct {
	// Listen is the address with its port, if the system chose that.
	Listen      string `json:"listen,omitempty"`
	Site        uint16 `json:"site"`
	Application uint16 `json:"application"`
	// Linked says that it has the world's host, and Brings that this takes its entities.
	Linked bool `json:"linked"`
	Brings bool `json:"brings"`
	Counts
	// Remarks are news since the last status, in words.
	Remarks []string `json:"remarks,omitempty"`
}

// Counts are of PDUs, since the start.
type Counts struct {
	Sent          int64 `json:"sent"`
	Received      int64 `json:"received"`
	Unknown       int64 `json:"unknown"`
	Malformed     int64 `json:"malformed"`
	OtherExercise int64 `json:"other_exercise"`
	Dropped       int64 `json:"dropped"`
}

type gateway struct {
	cfg     Config
	sockets sockets
	origin  mgl64.Vec3
	heard   chan []byte
	began   time.Time
	pace    *rate.Limiter
	// abroad has the last state of each entity that the exercise knows. It belongs to
	// whoever reads from the host.
	abroad map[pdu.ID]*pdu.PDU

	mu             sync.Mutex
	linked, brings bool
	counts         Counts
	remarks        []string
	remarked       map[string]bool
}

// Run bridges until ctx ends. It fails only if it cannot start.
func Run(ctx context.Context, cfg Config) (err error) {
	if err := cfg.Settings.Check(); err != nil {
		return err
	}
	g := &gateway{
		cfg: cfg, origin: mgl64.Vec3(cfg.Settings.Origin.Geocentric()), began: time.Now(), pace: rate.NewLimiter(sendRate, sendBurst),
		heard: make(chan []byte, maxWaiting), abroad: map[pdu.ID]*pdu.PDU{}, remarked: map[string]bool{},
	}
	if g.sockets, err = openSockets(ctx, cfg.Listen, cfg.Send, cfg.Local); err != nil {
		return err
	}
	first, cancel := context.WithTimeout(ctx, cfg.Patience)
	defer cancel()
	host, err := g.reach(first)
	if err != nil {
		g.sockets.close()
		return err
	}
	var work sync.WaitGroup
	if g.sockets.in != nil {
		work.Go(g.listen)
	}
	cfg.Report(g.status())
	work.Go(func() { g.reportChanges(ctx) })
	for ; err == nil; host, err = g.reach(ctx) {
		if g.relay(ctx, host); ctx.Err() != nil {
			break
		}
		g.setLink(false, false, "the link to the world's host has ended: trying again")
	}
	g.withdraw()
	g.sockets.close()
	work.Wait()
	g.setLink(false, g.brings, "")
	cfg.Report(g.status())
	return nil
}

// reach tries until ctx ends, and then gives the last failure that was not for that.
func (g *gateway) reach(ctx context.Context) (host wire, last error) {
	for {
		host, err := g.greet(ctx)
		if err == nil {
			return host, nil
		}
		if last == nil || ctx.Err() == nil {
			last = err
		}
		if !pause.For(ctx, retry) {
			return host, last
		}
	}
}

func (g *gateway) greet(ctx context.Context) (wire, error) {
	s, world, group, err := g.cfg.Dial(ctx)
	if err != nil {
		return wire{}, err
	}
	defer context.AfterFunc(ctx, func() { _ = s.Close() })()
	host, wants := newWire(s), g.sockets.in != nil
	var answer welcome
	if err = writeJSON(host, Hello{world, group, g.cfg.Settings, wants}); err == nil {
		answer, err = readJSON[welcome](host)
	}
	if err != nil {
		err = fmt.Errorf("its host did not answer: %w", err)
	} else if answer.Refusal != "" {
		err = errors.New("its host says " + phrase.Quote(answer.Refusal, maxReason))
	}
	if err != nil {
		_ = s.Close()
		return wire{}, err
	}
	g.setLink(true, wants && answer.Brings, "")
	return host, nil
}

func (g *gateway) setLink(linked, brings bool, remark string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.linked, g.brings = linked, brings; remark != "" {
		g.remarks = append(g.remarks, remark)
	}
	for linked && len(g.heard) > 0 { // what waited for another host is stale
		<-g.heard
	}
}

func (g *gateway) status() Status {
	g.mu.Lock()
	defer g.mu.Unlock()
	s := Status{Site: g.cfg.Settings.Site, Application: g.cfg.Settings.Application, Linked: g.linked, Brings: g.brings, Counts: g.counts, Remarks: g.remarks}
	if g.remarks = nil; g.sockets.in != nil {
		s.Listen = g.sockets.in.LocalAddr().String()
	}
	return s
}

func (g *gateway) reportChanges(ctx context.Context) {
	for last := (Status{Linked: true}); pause.For(ctx, reportInterval); {
		if now := g.status(); now.Counts != last.Counts || now.Linked != last.Linked || len(now.Remarks) > 0 {
			g.cfg.Report(now)
			last = now
		}
	}
}
