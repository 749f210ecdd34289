-- Who is in the film, how it is shot and what its titles say. What the actors do is in takes/.
return {
  seconds = 38,
  cast = {
    {name = "keeper", take = "takes/keeper.action", start = {1.5, 0, 1.5}, facing = math.pi, color = {0.95, 0.75, 0.3}},
    {name = "sailor", take = "takes/sailor.action", start = {-13, 0, 4}, facing = 0, color = {0.35, 0.55, 0.95}},
    {name = "firefly", take = "takes/firefly.tsv", start = {-4, 1.2, -5}, facing = 0, color = {0.9, 1, 0.4}, flies = true},
  },
  -- Places to walk to while recording: /go gate
  marks = {gate = {-1.2, 0, 2.2}, barrel = {1.5, 0, 1.5}, shore = {0.5, 0, 5}, ear = {0.2, 1.5, 0.8}, air = {1, 6, 0}, lamp = {5, 9.3, -3}},
  -- Two shots at one time are a cut.
  shots = {
    {time = 0, eye = {-22, 9, 24}, lookat = {2, 5, -2}},
    {time = 6.5, eye = {-9, 3, 12}, lookat = {0, 2, 1}},
    {time = 6.5, eye = {-1.5, 1.7, 8}, lookat = {0.2, 1.5, 1.8}},
    {time = 16, eye = {0.5, 1.6, 7}, lookat = {0.2, 1.5, 1.8}},
    {time = 16, eye = {3.5, 2, 6.5}, lookat = {-1, 1.6, 0}},
    {time = 22, eye = {1.5, 1.5, 7}, lookat = {0.3, 1.8, 0.8}},
    {time = 27, eye = {-4, 2, 11}, lookat = {3.5, 6, -2}},
    {time = 27, eye = {-7, 2.2, 14}, lookat = {2, 4.6, -1}},
    {time = 38, eye = {-15, 6, 23}, lookat = {2, 5, -1}},
  },
  titles = {
    {from = 0.5, to = 5, text = "The Smallest Light"},
    {from = 34, to = 40, text = "The End"},
  },
}
