package doctor

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	mocknet "github.com/libp2p/go-libp2p/p2p/net/mock"

	"paranode/node/internal/transport"
)

// The lab's tests in cmd/paranode have the cases that real routers can show.
func TestEachSituationHasItsVerdictAndProblems(t *testing.T) {
	home, outer := []string{"/ip4/127.0.0.1/tcp/4001", "/ip4/192.168.1.2/tcp/4001"}, []string{"/ip4/11.1.0.2/tcp/4001"}
	behind := func(change func(*facts)) facts {
		f := facts{outsiders: 1}
		f.Reach = transport.Reach{Reachability: transport.Private, NAT: transport.ConeNAT, Port: 4001, Listening: home, Relays: []string{"relay"}}
		change(&f)
		return f
	}
	for want, f := range map[string]facts{
		"relay": behind(func(*facts) {}),
		"mapped": behind(func(f *facts) {
			f.Reach.Reachability, f.Reach.Mapped, f.Reach.Confirmed = transport.Public, outer, outer
		}),
		"direct":              behind(func(f *facts) { f.Reach.Reachability, f.Reach.Confirmed = transport.Public, outer }),
		"relay firewall":      behind(func(f *facts) { f.Reach.Mapped = outer }),
		"relay double-nat":    behind(func(f *facts) { f.Reach.Mapped = []string{"/ip4/100.64.3.4/tcp/4001"} }),
		"relay announce":      behind(func(f *facts) { f.Reach.Announced = []string{"/dns/example.org/tcp/4001"} }),
		"relay ipv6":          behind(func(f *facts) { f.IPv6 = fails }),
		"relay clock":         behind(func(f *facts) { f.ClockAhead, f.Clocks = -600, 3 }),
		"lan router no-relay": behind(func(f *facts) { f.Reach.Relays = nil }),
		"direct ipv6-only": behind(func(f *facts) {
			f.Reach.Reachability, f.Reach.Confirmed, f.Reach.Relays = transport.Public, []string{"/ip6/3fff::2/tcp/4001"}, nil
		}),
		"local bootstrap clock": behind(func(f *facts) {
			f.local, f.unjoined = true, errors.New("x509: certificate has expired or is not yet valid")
		}),
	} {
		report := f.diagnose()
		got := []string{report.Reachable}
		for _, problem := range report.Problems {
			got = append(got, problem.Kind)
		}
		if strings.Join(got, " ") != want || report.Summary == "" {
			t.Errorf("want %s, got %+v", want, report)
		}
	}
}

func TestTheClockIsJudgedByMostPeers(t *testing.T) {
	const hour = time.Hour
	for _, c := range []struct {
		others []time.Duration
		ahead  time.Duration
	}{
		{[]time.Duration{-hour}, hour},
		{[]time.Duration{0, hour}, 0},
		{[]time.Duration{0, -hour}, 0},
		{[]time.Duration{hour, hour, math.MinInt64}, -hour},
	} {
		mesh, err := mocknet.FullMeshConnected(1 + len(c.others))
		if err != nil {
			t.Fatal(err)
		}
		self := mesh.Hosts()[0]
		for i, other := range mesh.Hosts()[1:] {
			TellTime(other, func() time.Time { return time.Now().Add(c.others[i]) })
			for spoken := false; !spoken; time.Sleep(time.Millisecond) {
				found, _ := self.Peerstore().FirstSupportedProtocol(other.ID(), clockProtocol)
				spoken = found != ""
			}
		}
		if ahead, clocks := compareClocks(t.Context(), self); (ahead-c.ahead).Abs() > maxSkew || clocks != len(c.others) {
			t.Errorf("with %v it is %v ahead of %d clocks", c.others, ahead, clocks)
		}
		_ = mesh.Close()
	}
}
