package node

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"
)

func TestWorldsTryOneMoveASecondHoweverBusyThePlayerIs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var h haste
		moves := 0
		for range 1001 {
			h.forgive()
			if allowed, _ := h.allow(); allowed {
				moves++
			}
			time.Sleep(10 * time.Millisecond)
		}
		if moves != moveBurst+10 {
			t.Errorf("%d moves in 10 s", moves)
		}
	})
}

func TestAPlayerWhoHasComeBackIsHeldForAWhileAndToldOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var h haste
		h.hold()
		for i := range int(settledTime/time.Second) + 1 {
			if allowed, why := h.allow(); allowed != (time.Duration(i)*time.Second == settledTime) || (why != "") != (i == 0) {
				t.Errorf("after %d s: %v, %q", i, allowed, why)
			}
			time.Sleep(time.Second)
		}
	})
}

func TestTheFirstWorldIsNeverForgotten(t *testing.T) {
	for worlds := 2; worlds < 2*maxHistory; worlds++ {
		var s Session
		for i := range 5 * maxHistory {
			s.remember(stop{id: strconv.Itoa(i % worlds)})
			if h := s.history; len(h) > maxHistory || h[0].id != "0" || len(h) > 1 && h[1].id == "0" {
				t.Fatalf("among %d worlds the way back is %v", worlds, h)
			}
		}
	}
}
