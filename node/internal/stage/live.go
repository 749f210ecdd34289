package stage

type liveScenes struct{}

var liveAssets, liveCalls, liveMethods api

func (*liveScenes) moving() bool { return false }

func (s *Stage) tickLiveScenes() {}
