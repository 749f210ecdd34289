-- The key that each of three trainers would hold. The tests train with them, and they trained the samples.
return {
  brawler = function(s)
    if s.incoming and s.energy >= 1 and s.distance >= 4 then return "shift" end
    return "w"
  end,
  sniper = function(s)
    if s.energy >= 3 then return "space" end
    if s.distance < 4 then return "s" end
  end,
  dancer = function(s)
    if s.energy >= 3 and s.distance <= 6 and not s.incoming then return "space" end
    return s.distance > 6 and not s.incoming and "w" or "d"
  end,
}
