package transport

import (
	"crypto/rand"
	"testing"
	"time"

	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/event"
)

func TestALocalNodeLeavesNoSubscriberThatCouldHoldUpItsClosing(t *testing.T) {
	key, _, _ := crypto.GenerateEd25519Key(rand.Reader)
	local, err := New(Config{Key: key, Local: true})
	if err != nil {
		t.Fatal(err)
	}
	identified, _ := local.Host.EventBus().Emitter(new(event.EvtPeerIdentificationCompleted))
	if err := local.Close(); err != nil {
		t.Fatal(err)
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		for range 1000 {
			_ = identified.Emit(event.EvtPeerIdentificationCompleted{})
		}
	}()
	select {
	case <-done:
	case <-time.After(time.Minute):
		t.Fatal("an event found a subscriber that had stopped")
	}
}
