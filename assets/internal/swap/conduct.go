package swap

import (
	"time"

	"paranode/assets/internal/packs"
)

// conduct is how a peer meets our wants. Its methods need mu held.
type conduct struct {
	// owed is the blocks that it has been asked for, of owedBytes by our guess.
	owed      int
	owedBytes int64
	// buffered is the room taken by its blocks that are arriving, of which large are large.
	buffered int64
	large    int
	// due is when it will have failed. Bytes put that off, and so does saying that our
	// turn will come, as far as credit goes and until we have waited queuePatience.
	due    time.Time
	credit int
	waited time.Duration
	// failed lasts until it sends a block that we need.
	failed bool
	// heard is the last sign of a block, and queued says that this was only a promise.
	heard  time.Time
	queued bool
}

// expect starts the wait for its next block.
func (c *conduct) expect() {
	c.due, c.credit, c.queued = time.Now().Add(answerPatience), 2*packs.MaxBlock, false
}

func (c *conduct) promised() {
	if c.owed == 0 || c.large > 0 {
		return
	}
	c.heard, c.queued = time.Now(), true
	more := min(max(c.heard.Add(answerPatience).Sub(c.due), 0), queuePatience-c.waited)
	c.due, c.waited = c.due.Add(more), c.waited+more
	c.failed = c.failed || c.waited == queuePatience
}

// sending takes bytes of a block, which may yet prove wrong.
func (c *conduct) sending(bytes int, fastest float64) {
	if c.credit <= 0 {
		return
	}
	c.heard, c.queued, c.credit = time.Now(), false, c.credit-bytes
	earned := time.Duration(float64(bytes) / max(trickleRate, fastest/trickleRatio) * float64(time.Second))
	c.due = c.due.Add(min(earned, c.heard.Add(2*answerPatience).Sub(c.due)))
}
