scheduleScriptFunc(function() mark("sound") end, 0, false)

scheduleScriptFunc(function()
	local enemy = nil
	enemy.health = 0
end, 0, false)

scheduleScriptFunc(function()
	error({code = 7})
end, 0, false)

scheduleScriptFunc(function() crash() end, 0, false)
