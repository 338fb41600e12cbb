# Prints the stack at every instruction of a send and of two hooked calls.
break stepped
run
while $pc != done
    backtrace
    stepi
end
