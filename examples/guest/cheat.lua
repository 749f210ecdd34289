-- It cannot see its host's globals, and it cannot stall the game.
function search()
  while not secret do end
  return secret
end
