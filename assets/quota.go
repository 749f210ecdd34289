package assets

import (
	"context"
	"errors"
	"sync"
)

// ErrQuota is wrapped by the error of a fetch that its [Quota] has no room for.
var ErrQuota = errors.New("the download limit has been reached")

// Quota limits the bytes that releases fetch from the network between them. What the
// store has already is free. A nil Quota has no limit. It is safe for concurrent use.
type Quota struct {
	limit  int64
	refuse func() error

	mu    sync.Mutex
	spent int64
}

// NewQuota allows limit bytes, and refuses more with the error that refuse gives, which should wrap
// [ErrQuota].
func NewQuota(limit int64, refuse func() error) *Quota { return &Quota{limit: limit, refuse: refuse} }

type quotaKey struct{}

// WithQuota makes the releases that are opened under ctx draw on q, for all their lives.
func WithQuota(ctx context.Context, q *Quota) context.Context {
	return context.WithValue(ctx, quotaKey{}, q)
}

// QuotaOf gives what [WithQuota] has put in ctx, or nil.
func QuotaOf(ctx context.Context) *Quota {
	q, _ := ctx.Value(quotaKey{}).(*Quota)
	return q
}

// account is a Quota as the swap sees it.
type account struct{ *Quota }

// Spend counts bytes unless they would pass the limit.
func (q account) Spend(bytes int64) error {
	if q.Quota == nil {
		return nil
	}
	q.mu.Lock()
	fits := bytes <= q.limit-q.spent
	if fits {
		q.spent += bytes
	}
	q.mu.Unlock()
	if !fits {
		return q.refuse()
	}
	return nil
}

// Correct adds to the count, even past the limit, or with a minus takes from it.
func (q *Quota) Correct(bytes int64) {
	if q != nil {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.spent += bytes
	}
}

// Left is the bytes that it still allows. q must not be nil.
func (q *Quota) Left() int64 {
	q.mu.Lock()
	defer q.mu.Unlock()
	return max(q.limit-q.spent, 0)
}

// admit refuses files that could never fit, however few blocks stand for them.
func (q *Quota) admit(size int64) error {
	if q != nil && size > q.limit {
		return q.refuse()
	}
	return nil
}
