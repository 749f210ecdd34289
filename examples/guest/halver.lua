function search(low, high)
  local middle = math.floor((low + high) / 2)
  local hint = guess(middle)
  if hint == "higher" then return search(middle + 1, high) end
  if hint == "lower" then return search(low, middle - 1) end
  return middle
end
