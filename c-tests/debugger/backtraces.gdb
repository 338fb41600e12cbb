# Prints the stack at each landmark.
break landmark
commands
    backtrace
    continue
end
break stepped
run
