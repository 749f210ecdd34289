-- Gives the tests two ways into the lab: to do something there, and to read a value.
return function(world)
  local function run(code) return world:eval("lab.npl", code) end
  return run, function(expression) return run("return " .. expression) end
end
