package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/cmd/paranode/internal/terminal"
)

// count is a flag for a whole number within bounds.
type count struct{ value, least, most int64 }

func (c *count) Type() string   { return "count" }
func (c *count) String() string { return strconv.FormatInt(c.value, 10) }

func (c *count) Set(text string) (err error) {
	if c.value, err = strconv.ParseInt(text, 10, 64); err != nil || c.value < c.least || c.value > c.most {
		return fmt.Errorf("expected a whole number from %d to %d", c.least, c.most)
	}
	return nil
}

type multiaddrs []string

func (m *multiaddrs) Type() string   { return "multiaddr" }
func (m *multiaddrs) String() string { return strings.Join(*m, " ") }

func (m *multiaddrs) Set(text string) error {
	text = strings.TrimSpace(text)
	if info, err := peer.AddrInfoFromString(text); err != nil || len(info.Addrs) == 0 {
		return errors.New("expected a multiaddr such as /ip4/127.0.0.1/tcp/4001/p2p/12D3Koo…, as `paranode join` prints")
	}
	*m = append(*m, text)
	return nil
}

// size is a flag for a picture's pixels.
type size struct{ width, height int }

var usualSize = size{1280, 720}

func (s *size) Type() string   { return "size" }
func (s *size) String() string { return fmt.Sprintf("%dx%d", s.width, s.height) }

func (s *size) Set(text string) error {
	width, height, _ := strings.Cut(strings.ToLower(text), "x")
	s.width, _ = strconv.Atoi(width)
	s.height, _ = strconv.Atoi(height)
	if min(s.width, s.height) < 1 || max(s.width, s.height) > maxSide {
		return fmt.Errorf("expected WxH such as 1280x720, each from 1 to %d", maxSide)
	}
	return nil
}

// span is a flag for a length of time. A bare number is seconds.
type span time.Duration

func (s *span) Type() string { return "duration" }

func (s *span) String() string {
	if *s == 0 {
		return ""
	}
	return time.Duration(*s).String()
}

func (s *span) Set(text string) error {
	d, err := time.ParseDuration(text)
	if err != nil {
		d, err = time.ParseDuration(text + "s")
	}
	if err != nil || d <= 0 {
		return errors.New("expected a length of time such as 500ms, 5s or 2m")
	}
	*s = span(d)
	return nil
}

// rate is a flag for bytes a second, which is written in bits as lines are sold.
type rate int64

func (r *rate) Type() string { return "rate" }

func (r *rate) String() string {
	if *r == 0 {
		return ""
	}
	return fmt.Sprintf("%gkbit", float64(*r)*8/1e3)
}

func (r *rate) Set(text string) error {
	text = strings.TrimSuffix(strings.ToLower(text), "/s")
	for unit, bits := range map[string]float64{"kbit": 1e3, "mbit": 1e6, "gbit": 1e9} {
		number, has := strings.CutSuffix(text, unit)
		if n, err := strconv.ParseFloat(strings.TrimSpace(number), 64); has && err == nil && n*bits >= minRate && n*bits <= maxRate {
			*r = rate(n * bits / 8)
			return nil
		}
	}
	return errors.New("expected bits a second such as 500kbit or 2Mbit, from 16kbit to 100Gbit")
}

// space is a flag for bytes on a disk.
type space int64

var spaceUnits = map[string]float64{
	"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12,
	"k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
}

func (s *space) Type() string { return "size" }

func (s *space) String() string {
	if *s == 0 {
		return ""
	}
	return terminal.Bytes(int64(*s))
}

func (s *space) Set(text string) error {
	text = strings.ToLower(text)
	number := strings.TrimRight(text, "kmgtib")
	n, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	unit, known := spaceUnits[text[len(number):]]
	if err != nil || !known || !(n >= 0 && n*unit <= maxSpace) {
		return errors.New("expected a size such as 500MiB or 10GB")
	}
	*s = space(max(n*unit, 1)) // zero would mean the default
	return nil
}
