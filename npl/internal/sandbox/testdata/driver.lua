-- Runs the chunks of a differential test, and prints one line for each: what it
-- passed to note, then its results or its error.
local notes

local function show(v)
  if type(v) == "string" then
    return '"' .. v:gsub("[%z\1-\31\127-\255]", function(c) return "\\" .. c:byte() end) .. '"'
  elseif type(v) == "number" then
    return string.format("%.17g", v)
  elseif type(v) == "boolean" then
    return tostring(v)
  end
  return type(v)
end

local function note(...)
  for i = 1, select("#", ...) do notes[#notes + 1] = show((select(i, ...))) end
  notes[#notes + 1] = ";"
  return ...
end

function case(source)
  notes = {}
  local chunk, fault = loadstring(source, "=case")
  if chunk then
    note(pcall(setfenv(chunk, setmetatable({note = note}, {__index = _G})), 7, "eight"))
  else
    note(fault)
  end
  print(table.concat(notes, " "))
end
