package control

import (
	"crypto/rand"
	"crypto/subtle"
	"slices"
	"sync"
	"time"
)

const (
	// ticketLife is time enough to paste a link into a browser.
	ticketLife = 5 * time.Minute
	// maxTickets is more tabs than anyone keeps open.
	maxTickets = 64
)

// A ticket is in a link, and so in `ps` and the browser's history. It is exchanged once
// for a key, which only that tab learns. From then on it opens nothing but the page's
// files, so that the tab can be reloaded.
type ticket struct {
	id, key string
	expires time.Time
}

type tickets struct {
	mu  sync.Mutex
	all []*ticket
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

func (t *ticket) lapsed() bool { return t.key == "" && time.Now().After(t.expires) }

func (ts *tickets) issue() string {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if ts.all = slices.DeleteFunc(ts.all, (*ticket).lapsed); len(ts.all) == maxTickets {
		ts.all = ts.all[1:]
	}
	made := &ticket{id: rand.Text(), expires: time.Now().Add(ticketLife)}
	ts.all = append(ts.all, made)
	return made.id
}

// find needs the lock.
func (ts *tickets) find(id string) *ticket {
	for _, t := range ts.all {
		if same(t.id, id) && !t.lapsed() {
			return t
		}
	}
	return nil
}

func (ts *tickets) known(id string) bool {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return ts.find(id) != nil
}

// redeem gives a ticket's key, the first time.
func (ts *tickets) redeem(id string) (key string, ok bool) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	t := ts.find(id)
	if t == nil || t.key != "" {
		return "", false
	}
	t.key = rand.Text()
	return t.key, true
}

func (ts *tickets) gave(key string) bool {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return key != "" && slices.ContainsFunc(ts.all, func(t *ticket) bool { return same(t.key, key) })
}
