def entry(turn):
    return "bank" if turn.points >= 300 else "roll"
