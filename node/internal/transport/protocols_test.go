package transport

import (
	"strconv"
	"testing"

	"github.com/libp2p/go-libp2p/core/protocol"
)

func TestProtocolsPastTheLimitAreCountedTogether(t *testing.T) {
	counting := &Transport{traffic: newTraffic()}
	for i := range 2 * (maxProtocols + 10) {
		counting.traffic.volumes.of(protocol.ID(strconv.Itoa(i / 2))).in.Add(1)
	}
	if all := counting.Volumes(); len(all) != maxProtocols+1 || all["0"].In != 2 || all[otherProtocol].In != 20 {
		t.Errorf("counted %v", all)
	}
}
