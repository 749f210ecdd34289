package stage

var mediaAssets, ambience, effectMethods api
