package mail

import (
	"testing"
	"time"

	"paranode/npl"
)

func TestNothingLeavesADurableGroupBeforeItsCheckpointIsSafe(t *testing.T) {
	inTown(t, 2, func(w *town) {
		player, server := exchange(w, true)
		server.diskTime = 20 * time.Second
		player.write(server, 1)
		server.write(player, 1)
		w.pass(19 * time.Second)
		server.expect(player, 1, 2)
		if player.expect(server, 1); player.Settled() {
			t.Fatal("the letter was acknowledged")
		}
		if w.pass(2 * time.Second); !player.Settled() {
			t.Fatal("the letter was not acknowledged")
		}
		expectAll(player, server)
	})
}

func TestHeldMailCountsAgainstTheBoundsAndIsNotGivenUp(t *testing.T) {
	inTown(t, 2, func(w *town) {
		player, server := exchange(w, true)
		server.diskTime = time.Hour
		large, sent := npl.Letter{Kind: npl.Reply, To: "a", From: "b", Body: make([]byte, 1<<20)}, 0
		for ; server.Send(player.address, large); sent++ {
		}
		if w.pass(3 * time.Minute); sent != MaxNeuronBytes>>20 || len(server.bounces) > 0 {
			t.Errorf("%d letters were taken, and %d came back", sent, len(server.bounces))
		}
	})
}

func TestDurabilityCanBeSwitched(t *testing.T) {
	inTown(t, 3, func(w *town) {
		player, server := exchange(w, false)
		server.diskTime, server.durable = 3*moment, true
		server.Keep(true)
		server.write(player, 1)
		w.pass(moment)
		player.expect(server, 1)
		w.pass(3 * moment)
		w.kill(w.sites[1], 0)
		player.write(server, 1)
		w.pass(moment)
		w.moveTo(server, 2)
		w.pass(10 * moment)
		expectAll(player, server)

		server.Keep(false)
		w.pass(4 * moment)
		server.diskTime = time.Hour
		server.write(player, 1)
		player.write(server, 1)
		w.pass(moment)
		expectAll(player, server)
		if last := server.disk[len(server.disk)-1].mail; last[memoryKey] != nil {
			t.Errorf("the records still pass for exact: %q", last)
		}
	})
}

func TestAGroupThatIsNotDurableWaitsOnlyASecondForItsDisk(t *testing.T) {
	inTown(t, 2, func(w *town) {
		player, server := exchange(w, false)
		server.stop()
		server.diskTime = time.Hour
		server.start(1)
		player.write(server, 1)
		w.pass(9 * moment)
		server.expect(player, 1)
		w.pass(7 * moment)
		expectAll(player, server)
	})
}

func TestLettersThatAreTakenPromptlyAreNeverWritten(t *testing.T) {
	inTown(t, 2, func(w *town) {
		player, server := exchange(w, false)
		for range 500 {
			player.write(server, 10)
			server.write(player, 10)
			w.pass(4 * time.Millisecond)
		}
		w.pass(time.Second)
		if due, _ := server.Due(); server.puts > 0 || due {
			t.Errorf("%d records were put, and more are due: %v", server.puts, due)
		}
	})
}

func TestRecordsGoWhenTheirChannelsEnd(t *testing.T) {
	inTown(t, 2, func(w *town) {
		exchange(w, true)
		server := w.actors[1]
		w.pass(5 * time.Minute)
		if last := server.disk[len(server.disk)-1].mail; len(last) != 1 {
			t.Errorf("the records are %q, want the memory alone", last)
		}
	})
}

func TestASuccessorDoesNotSendAnAskThatWasRecalled(t *testing.T) {
	for _, durable := range []bool{false, true} {
		inTown(t, 4, func(w *town) {
			asker, asked := w.hosted("a", 1, durable), w.hosted("b", 2, false)
			asked.stop()
			ask := func(id uint64) {
				asker.Send(asked.address, npl.Letter{To: "a", From: "b", Ask: id, Body: []byte("99")})
				asker.write(asked, 1)
			}
			ask(1)
			w.pass(1100 * time.Millisecond) // which saves it
			ask(2)
			if !asker.Recall(asked.address, 1) || !asker.Recall(asked.address, 2) {
				t.Fatal("an ask could not be recalled")
			}
			w.pass(1100 * time.Millisecond)
			w.kill(w.sites[1], 0)
			w.moveTo(asker, 3)
			w.moveTo(asked, 2)
			w.pass(time.Second)
			expectAll(asker, asked)
		})
	}
}
