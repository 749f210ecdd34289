-- Chance, and the disposition that a creature is born with.
local emotions = NPL.load("builtin:creatures/emotions")
local genes = NPL.export({})

local MODULUS, MULTIPLIER = 2147483647, 48271 -- Lehmer's generator, whose products a double holds exactly

-- A habitat has numbers of its own, so other scripts' draws change nothing in it.
function genes.random(state)
  state.seed = state.seed * MULTIPLIER % MODULUS
  return state.seed / MODULUS
end

function genes.sow(state, seed)
  state.seed = math.floor(seed) % (MODULUS - 1) + 1
  for _ = 1, 4 do genes.random(state) end -- small seeds start with small numbers
end

-- Each gene is the one given, or else near the parents' mean, or else near the species'.
function genes.conceive(state, species, parents, given)
  local born = {}
  for _, name in ipairs(emotions.NAMES) do
    local sum = 0
    for _, parent in ipairs(parents) do sum = sum + parent.genes[name] end
    local mean = #parents > 0 and sum / #parents or species.disposition[name]
    local drift = (2 * genes.random(state) - 1) * species.variation
    born[name] = given[name] or math.min(math.max(mean + drift, 0), 1)
  end
  return born
end
