package bench

var vectorLoops = []peakLoop{{"neon", true, 24 * 4, neonMultiplyAdds}}

// neonMultiplyAdds runs 24 independent chains of multiply-adds, for one round or more. Some cores have four units to fill.
func neonMultiplyAdds(rounds int)
