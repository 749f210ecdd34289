package mail

import (
	"strings"
	"testing"
	"time"

	"paranode/npl"
)

// moment is time for a few round trips and writes, and less than any timeout.
const moment = 100 * time.Millisecond

// exchange starts a hosted group on site 1 and a player on site 0, and has each send the
// other a letter.
func exchange(w *town, durable bool) (player, server *actor) {
	player, server = w.player(0), w.hosted("a", 1, durable)
	player.write(server, 1)
	server.write(player, 1)
	w.pass(moment)
	expectAll(player, server)
	return player, server
}

func (w *town) moveTo(a *actor, at int) {
	a.start(at)
	w.tell(a, w.sites...)
}

func (a *actor) expectBounces(why npl.Failure, numbers ...int) {
	a.town.t.Helper()
	if len(a.bounces) != len(numbers) {
		a.town.t.Fatalf("bounces: %+v, want letters %v", a.bounces, numbers)
	}
	for i, b := range a.bounces {
		if b.why != why || numberOf(b.letter) != numbers[i] {
			a.town.t.Fatalf("bounces: %+v, want letters %v as %s", a.bounces, numbers, why)
		}
	}
	a.bounces = nil
}

func TestTheRefusalAndTheNewClaimMayComeInEitherOrder(t *testing.T) {
	for _, claimFirst := range []bool{false, true} {
		inTown(t, 3, func(w *town) {
			player, server := exchange(w, false)
			player.deaf = true
			player.write(server, 2)
			server.write(player, 2)
			w.pass(4 * time.Millisecond)
			server.round() // which takes them, but the acknowledgement comes too late
			if server.deaf = true; claimFirst {
				server.claim(w.sites[2])
				w.tell(server, w.sites[0])
			}
			player.write(server, 2)
			w.pass(moment)
			server.stop()
			player.write(server, 1)
			w.pass(moment)
			w.moveTo(server, 2)
			server.write(player, 1)
			player.deaf, server.deaf = false, false
			w.pass(2 * moment)
			expectAll(player, server)
		})
	}
}

func TestUnsentMailWaitsThroughAChangeOfHost(t *testing.T) {
	inTown(t, 3, func(w *town) {
		player, server := exchange(w, false)
		server.stop()
		w.pass(moment)
		w.kill(w.sites[1], 0)
		player.write(server, 3)
		w.pass(50 * time.Second)
		w.moveTo(server, 2)
		w.pass(moment)
		expectAll(player, server)
	})
}

func TestSendersLeaveAKilledHostAtOnce(t *testing.T) {
	inTown(t, 4, func(w *town) {
		player, server := exchange(w, true)
		w.kill(w.sites[1], 0)
		player.write(server, 2) // into a line that looks alive
		newcomer := w.hosted("b", 3, false)
		newcomer.write(server, 2) // after a dial that hangs
		w.pass(moment)
		w.moveTo(server, 2)
		w.pass(moment)
		expectAll(player, server)
		expectAll(newcomer, server)
	})
}

func TestSendersTurnToTheNewLineOfARestartedNode(t *testing.T) {
	inTown(t, 2, func(w *town) {
		player, server := exchange(w, true)
		w.kill(w.sites[1], 0)
		player.write(server, 2)
		w.boot(w.sites[1], true)
		server.start(1)
		server.write(player, 1)
		w.pass(2 * time.Second)
		expectAll(player, server)
	})
}

func TestAGroupIsSoughtWhenItIsSilentOrAbsent(t *testing.T) {
	for name, vanish := range map[string]func(*town, *actor){
		"silent": func(w *town, server *actor) { w.kill(server.at, 0) },
		"absent": func(_ *town, server *actor) { server.stop() },
	} {
		inTown(t, 2, func(w *town) {
			player, server := exchange(w, false)
			if w.pass(5 * time.Second); player.at.seeks.Load() > 0 {
				t.Fatal("a group that answers was sought")
			}
			vanish(w, server)
			player.write(server, 1)
			w.pass(3600 * time.Millisecond)
			if seeks := player.at.seeks.Load(); seeks < 2 || seeks > 4 {
				t.Errorf("%s: it was sought %d times, want once a second", name, seeks)
			}
		})
	}
}

func TestASilentPeersConnectionsAreTriedOnceAtATime(t *testing.T) {
	inTown(t, 2, func(w *town) {
		player, server := exchange(w, false)
		if w.pass(5 * time.Second); player.at.probes.Load() > 0 {
			t.Fatal("a peer that answers was tried")
		}
		w.kill(server.at, 0)
		player.write(server, 1)
		if w.pass(2 * probeTime); player.at.probes.Load() != 2 {
			t.Errorf("it was tried %d times", player.at.probes.Load())
		}
	})
}

func TestAGroupOfNoKnownEpochIsSoughtAtOnce(t *testing.T) {
	inTown(t, 3, func(w *town) {
		w.kill(w.sites[0], 0) // the publisher
		player, server := w.player(1), w.newActor(npl.Endpoint{Namespace: w.charter.Namespace, Group: "a"})
		server.start(2)
		player.write(server, 1)
		if w.pass(moment); player.at.seeks.Load() != 1 {
			t.Error("it was not sought")
		}
	})
}

func TestLettersOfADeposedHostWaitForItsSuccessor(t *testing.T) {
	inTown(t, 4, func(w *town) {
		player, server := exchange(w, false)
		other := w.hosted("b", 3, false)
		server.claim(w.sites[2])
		w.tell(server, w.sites[0], w.sites[3])
		server.write(player, 2)
		server.write(other, 2) // on a new channel
		w.pass(moment)
		player.expect(server, 1)
		other.expect(server)
		if !server.Quiet() {
			t.Error("stopping would wait for them")
		}
		server.stop()
		server.start(2)
		w.pass(moment)
		expectAll(player, server)
		expectAll(other, server)
	})
}

func TestAHostThatRunsOnIsBelievedAgainWithItsNewClaim(t *testing.T) {
	inTown(t, 3, func(w *town) {
		player, server := exchange(w, false)
		server.claim(w.sites[2])
		w.tell(server, w.sites[0])
		server.write(player, 2)
		w.pass(5 * time.Second)
		server.SetClaim(server.claim(server.at))
		w.pass(moment)
		expectAll(player, server)
	})
}

func TestMailForAFormerNodeFailsButAnswersFollow(t *testing.T) {
	inTown(t, 3, func(w *town) {
		player, server := exchange(w, false)
		former := player.from.Endpoint
		server.stop()
		w.moveTo(server, 2)
		player.Send(former, npl.Letter{To: "a", From: "b", Body: []byte("7")})
		player.Send(former, npl.Letter{Kind: npl.Reply, To: "a", From: "b", Ask: 1, Body: []byte("8")})
		w.pass(moment)
		if len(player.bounces) == 1 && !strings.Contains(player.bounces[0].cause, "is not running that group") {
			t.Errorf("the cause is %q", player.bounces[0].cause)
		}
		player.expectBounces(npl.Unreachable, 7)
		server.expect(player, 1, 8)
	})
}

func TestWhatAKilledHostMayHaveRunIsReported(t *testing.T) {
	inTown(t, 3, func(w *town) {
		player, server := exchange(w, false)
		// Records of a clean stop must not pass for exact once the group has gone on.
		server.stop()
		server.start(1)
		w.pass(moment)
		player.write(server, 1)
		w.pass(moment)
		w.kill(w.sites[1], 0)
		player.write(server, 2)
		w.pass(moment)
		w.moveTo(server, 2)
		player.write(server, 1)
		w.pass(moment)
		player.expectBounces(npl.Failed, 3, 4)
		server.expect(player, 1, 5)
	})
}

func TestASuccessorsLettersComeAfterThoseOfTheKilledHost(t *testing.T) {
	inTown(t, 3, func(w *town) {
		player, server := exchange(w, false)
		player.deaf = true
		server.write(player, 2)
		w.pass(1100 * time.Millisecond)
		server.Send(player.address, npl.Letter{To: "a", From: "b", Body: []byte("99")})
		w.pass(moment)
		w.kill(w.sites[1], 0)
		w.moveTo(server, 2)
		server.write(player, 1)
		w.pass(moment)
		player.deaf = false
		w.pass(moment)
		player.expect(server, 1, 2, 3, 99, 4)
	})
}

func TestAnOlderStateCountsAnew(t *testing.T) {
	inTown(t, 3, func(w *town) {
		player, server := exchange(w, true)
		backup := server.disk[len(server.disk)-1]
		player.write(server, 2)
		w.pass(moment)
		w.kill(w.sites[1], 0)
		player.write(server, 1)
		w.pass(moment)
		server.disk = []image{backup}
		w.moveTo(server, 2)
		player.write(server, 1)
		w.pass(2 * moment)
		player.expectBounces(npl.Failed, 4)
		server.expect(player, 1, 5)
	})
}

func TestLettersAreNotSentAgainToAGroupThatHasForgottenThem(t *testing.T) {
	inTown(t, 3, func(w *town) {
		player, server := exchange(w, false)
		server.write(player, 1)
		server.stop()
		w.pass(5 * time.Minute)
		server.start(1)
		server.write(player, 1)
		w.pass(moment)
		server.expectBounces(npl.Failed, 2)
		player.expect(server, 1, 2, 3)
	})
}

func TestAStoppingGroupTakesAMessageOnlyToReachAnAnswer(t *testing.T) {
	inTown(t, 2, func(w *town) {
		player, server := exchange(w, false)
		server.deaf = true
		player.write(server, 1)
		player.Send(server.address, npl.Letter{Kind: npl.Reply, To: "a", From: "b", Ask: 1, Body: []byte("99")})
		player.write(server, 1)
		w.pass(moment)
		server.DrainAnswers(server)
		server.expect(player, 1, 2, 99)
	})
}
