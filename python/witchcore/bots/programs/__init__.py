"""Other people's programs as child processes: started, spoken to in lines against a clock, and ended."""
