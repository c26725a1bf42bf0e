\ The coefficients of a logistic regression on trial.csv, whose data are made up.
\ The drug can only help, and smoking can only harm.
Minimize
 obj: 0 base + 0 drug + 0 smoking
Subject To
Bounds
 base free
 drug >= 0
 -inf <= smoking <= 0
End
